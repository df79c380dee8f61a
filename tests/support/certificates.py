"""Certificates for loopback servers."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Certificate:
    """An authority's, or with ``host`` a server's. With no issuer it signs itself."""

    def __init__(self, name, issuer=None, *, host=None, days_left=1):
        self.key, self.name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
        issuer, now = issuer or self, datetime.now(UTC)
        validity = now - timedelta(9), now + timedelta(days_left)
        builder = (
            x509.CertificateBuilder(
                issuer.name, self.name, self.key.public_key(), x509.random_serial_number(), *validity
            )
            .add_extension(x509.BasicConstraints(ca=not host, path_length=None), critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(self.key.public_key()), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer.key.public_key()), critical=False)
        )
        if host:
            names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(host))])
            builder = builder.add_extension(names, critical=False)
        else:
            signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
            builder = builder.add_extension(signs_certificates, critical=True)
        self.pem = builder.sign(issuer.key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    def server(self, write, *chain):
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        pems = [self.key.private_bytes(*form), self.pem, *(link.pem for link in chain)]
        context.load_cert_chain(write("server.pem", b"".join(pems)))
        return context


def only_in_certifi(root, write):
    """The environment of a machine with no trust store, on which certifi's bundle holds just this root."""
    bundle = write("modules/roots.pem", root.pem)
    write("modules/certifi.py", f"def where():\n    return {str(bundle)!r}\n")
    nothing = write("no_roots/empty.pem", b"")
    return {"PYTHONPATH": str(bundle.parent), "SSL_CERT_FILE": str(nothing), "SSL_CERT_DIR": str(nothing.parent)}
