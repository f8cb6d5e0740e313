"""A real `dask scheduler` and its workers, all on 127.0.0.1."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from tests.folders.daemons import wait_for

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder, flags, environment):
        self.folder, self.flags, self.processes = folder, flags, []
        self._environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)} | environment
        self._log = folder / "dask.log"

    def start_scheduler(self):
        card = self.folder / "scheduler.json"
        protocol = "tls" if self.flags else "tcp"
        self.scheduler = self._start("scheduler", "--port", "0", "--protocol", protocol, "--scheduler-file", card)
        wait_for(lambda: card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def add_workers(self, count, **environment):
        expected = self.log().count("Registered to") + count
        flags = [self.address, "--nthreads", "1", "--no-nanny"]
        workers = [self._start("worker", *flags, **environment) for _ in range(count)]
        wait_for(lambda: self.log().count("Registered to") >= expected)
        return workers

    def log(self):
        return self._log.read_text("utf-8")

    def _start(self, *args, **environment):
        command = [sys.executable, "-m", "dask", *map(str, [*args, *LOOPBACK, *self.flags])]
        with self._log.open("ab") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, env=self._environment | environment)
        self.processes.append(process)
        return process


@contextmanager
def running(folder, flags=(), **environment):
    dask = Dask(folder, list(flags), environment)
    try:
        dask.start_scheduler()
        yield dask
    finally:
        for process in dask.processes:
            process.kill()
            process.wait()


def tls_flags(folder, name):
    """One self-signed certificate, which is its own authority."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem, key_file, certificate = serialization.Encoding.PEM, folder / f"{name}.key", folder / f"{name}.pem"
    key_file.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    certificate.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key_file]
