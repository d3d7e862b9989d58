"""A real sshd on loopback, with keys and a configuration of its own, for the tests and the benchmark.

The system's ssh reaches it through a relay, which counts the bytes and can cut the connection.
"""

import contextlib
import os
import pwd
import shlex
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

# These are all that the server needs where it has no npuscope.
TOOLS = ("sh", "find", "readlink", "tar", "gzip")


class Server:
    """The hosts are `box`; `stranger`, whose key is not known; and `locked`, which refuses the user's key."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.received = 0
        self.cut_after: int | None = None
        self.programs = folder / "server-bin"
        self.scratch = folder / "server-tmp"
        for made in (self.programs, self.scratch, folder / "client-bin"):
            made.mkdir()
        for tool in TOOLS:
            (self.programs / tool).symlink_to(shutil.which(tool) or tool)
        for key in ("host", "user", "other"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.configure()
        self.daemons: list[subprocess.Popen[bytes]] = []
        threading.Thread(target=self.accept, daemon=True).start()

    def configure(self) -> None:
        folder, port = self.folder, self.listener.getsockname()[1]
        # The login sets the PATH itself, so that no file of the user's can add to it.
        (folder / "sshd_config").write_text(f"""HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
ForceCommand echo Welcome; PATH={self.programs} TMPDIR={self.scratch} /bin/sh -c "$SSH_ORIGINAL_COMMAND"
""")
        (folder / "known_hosts").write_text(f"box {(folder / 'host.pub').read_text()}")
        (folder / "ssh_config").write_text(f"""Host stranger
  HostKeyAlias stranger
Host locked
  IdentityFile {folder}/other
Host box stranger
  IdentityFile {folder}/user
Host *
  HostName 127.0.0.1
  Port {port}
  User {pwd.getpwuid(os.getuid()).pw_name}
  HostKeyAlias box
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile {folder}/known_hosts
  GlobalKnownHostsFile /dev/null
""")
        # ssh finds the user's configuration by the password file, and not by HOME.
        ssh = folder / "client-bin/ssh"
        ssh.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {shlex.quote(str(folder / "ssh_config"))} "$@"\n')
        ssh.chmod(0o755)

    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith("SSH_") and name != "DISPLAY"}
        return {**kept, "LC_ALL": "C", "PATH": f"{self.folder / 'client-bin'}:{os.environ['PATH']}"}

    def install(self, script: str | None) -> None:
        """Puts a shell script on the server's PATH as npuscope, or takes it away."""
        program = self.programs / "npuscope"
        program.unlink(missing_ok=True)
        if script:
            program.write_text(f"#!/bin/sh\n{script}\n")
            program.chmod(0o755)

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                near, far = socket.socketpair()
                self.daemons.append(subprocess.Popen(["/usr/sbin/sshd", "-i", "-f", self.folder / "sshd_config", "-E", self.folder / "sshd.log"],
                                                     stdin=far, stdout=far))
                far.close()
                for ends in ((client, near, False), (near, client, True)):
                    threading.Thread(target=self.relay, args=ends, daemon=True).start()

    def relay(self, source: socket.socket, target: socket.socket, is_reply: bool) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(4096):
                self.received += len(data) if is_reply else 0
                if self.cut_after is not None and self.received > self.cut_after:
                    break
                target.sendall(data)
        for end in (source, target):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[Server]:
    if os.getuid() == 0:
        # sshd refuses to run as root without this folder, which its service would have made.
        Path("/run/sshd").mkdir(exist_ok=True)
    folder.mkdir()
    server = Server(folder)
    try:
        yield server
    finally:
        server.listener.close()
        for daemon in server.daemons:
            daemon.kill()
            daemon.wait()
