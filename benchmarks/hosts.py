"""Three hosts on one machine: network namespaces on a bridge of their own, with MPICH's launcher. It needs root."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MPIEXEC = shutil.which("mpiexec", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
NUMBERS = (1, 2, 3)
# Stands in for ssh. The first host is started directly. The others get a name, and may have a folder hidden.
LAUNCHER = """#!/bin/sh
while [ "${{1#-}}" != "$1" ]; do shift; done
number=${{1##*.}}; shift
exec ip netns exec {prefix}$number unshare --uts --mount sh -ec "hostname host$number; {hide} $*"
"""


def ip(line: str) -> bytes:
    return subprocess.run(["ip", *line.split()], check=True, capture_output=True).stdout


def why_not() -> str | None:
    """The reason that this machine cannot make the hosts, if there is one."""
    if os.geteuid():
        return "network namespaces need root"
    if not shutil.which("ip"):
        return "network namespaces need iproute2"
    if subprocess.run(["unshare", "--net", "--uts", "--mount", "true"], capture_output=True).returncode:
        return "root may not make namespaces here"
    return None


class Hosts:
    def __init__(self, folder: Path) -> None:
        self.prefix, self.launcher = f"hayrake{os.getpid()}-", folder / "launcher"

    def mpiexec(self, hidden: Path | None = None) -> list[str]:
        """What starts a rank on each host. Only the first sees into the folder `hidden`."""
        hide = f"mount -t tmpfs none {shlex.quote(str(hidden))};" if hidden else ""
        self.launcher.write_text(LAUNCHER.format(prefix=self.prefix, hide=hide))
        self.launcher.chmod(0o755)
        addresses = ",".join(f"10.77.0.{number}" for number in NUMBERS)
        # Left to itself, MPICH sees one machine and goes round the network.
        options = f"-iface eth0 -hosts {addresses} -genv MPIR_CVAR_CH4_NETMOD ofi -genv FI_PROVIDER tcp -n 3"
        launcher = ["-launcher", "ssh", "-launcher-exec", str(self.launcher)]
        return ["ip", "netns", "exec", f"{self.prefix}1", MPIEXEC, *launcher, *options.split()]

    def received(self) -> int:
        """Bytes that have reached the interfaces of the second and third hosts."""
        links = [json.loads(ip(f"-n {self.prefix}{number} -json -stats link show eth0"))[0] for number in NUMBERS[1:]]
        return sum(link["stats64"]["rx"]["bytes"] for link in links)


@contextmanager
def three_hosts(folder: Path) -> Iterator[Hosts]:
    hosts = Hosts(folder)
    switch, *names = [f"{hosts.prefix}{number}" for number in (0, *NUMBERS)]
    try:
        ip(f"netns add {switch}")
        ip(f"-n {switch} link add br0 up type bridge")
        for number, name in zip(NUMBERS, names, strict=True):
            ip(f"netns add {name}")
            ip(f"-n {switch} link add port{number} master br0 up type veth peer name eth0 netns {name}")
            ip(f"-n {name} address add 10.77.0.{number}/24 dev eth0")
            ip(f"-n {name} link set eth0 up")
            ip(f"-n {name} link set lo up")
        yield hosts
    finally:
        for name in (switch, *names):
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)
