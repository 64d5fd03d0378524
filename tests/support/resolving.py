"""Resolving on a system whose /proc, /sys and usual folders are in the current folder."""

import os

from archresolve import resolver
from archresolve.base.build import Build
from archresolve.base.system import System
from archresolve.settings import sources


def system_here(platform="linux", processor=None, **env):
    return System({**os.environ, **env}, os.getcwd(), platform, processor)


def settings_on(system, keywords):
    return sources.gather(sources.from_keywords(keywords), system.env, Build())


def resolve_on(keywords=None, build=None, **where):
    system = system_here(**where)
    settings = settings_on(system, keywords or {"cpu": "off"})
    return resolver.resolve(settings, build or Build(), system)
