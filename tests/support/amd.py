"""A machine's AMD cards, as the kernel shows them."""

from . import tools

NODES = "/sys/class/kfd/kfd/topology/nodes"


def plug(*versions):
    """Node 0 is the CPU. Each version is a gfx_target_version, such as 90010."""
    files = {f"{NODES}/0/properties": "cpu_cores_count 16\nsimd_count 0\ngfx_target_version 0\n"}
    for node, version in enumerate(versions, 1):
        rows = f"simd_count 96\ngfx_target_version {version}\ndevice_id 29772\nunique_id {node}0\n"
        files[f"{NODES}/{node}/properties"] = rows
    tools.tree(".", files)
