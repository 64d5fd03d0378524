"""Resolving on a system whose /proc, /sys and usual folders are in the current folder."""

import os

from archresolve import resolver
from archresolve.base.build import Build
from archresolve.base.system import System
from archresolve.resolver.survey import Survey
from archresolve.settings import sources


def survey_of(keywords=None, build=None, platform="linux", processor=None, **env):
    system = System({**os.environ, **env}, os.getcwd(), platform, processor)
    build = build or Build()
    settings = sources.gather(sources.from_keywords(keywords or {"cpu": "off"}), system, build)
    return Survey(settings, build, system)


def resolve_on(*arguments, **keywords):
    return resolver.plan_for(survey_of(*arguments, **keywords))
