"""What arrives over a connection is the whole page, or a failure that names its cause."""

import gzip
import ssl
import zlib

import pytest
from certificates import Certificate, only_in_certifi
from loopback import Reply, in_turn, redirect, shop
from scrapy.utils._compression import brotli, zstd

NAME = "喫茶こもれび"
PAGE = shop(NAME)
PHONE = "03-5550-0100"
WHOLE = f"<html>{PAGE}</html>\n".encode()
CUT = WHOLE[: WHOLE.index(b"0100") + 2]
HOST = "127.0.0.1"


@pytest.fixture
def proxy(serve):
    """Notes and drops whatever would leave the machine."""
    site = serve()
    site.verify_request = lambda *connection: site.log.append(connection)
    return site


@pytest.fixture
def fetch(crawl, write, proxy):
    """Crawls URLs by name. Gives each name's phone number, or why it has none."""

    def go(urls, env=None, **options):
        rows = "".join(f"{NAME},{url},{name}\n" for name, url in urls.items())
        env = {"https_proxy": proxy.url, "no_proxy": HOST, **(env or {})}
        run = crawl(seeds=write("seeds.csv", "keyword,source,case\n" + rows), env=env, **options)
        found = {record["case"]: record["value"] for record in run.records if record["attribute"] == "電話番号"}
        whys = {entry["row"]["case"]: entry["why"] for entry in run.summary["seeds_without_records"]}
        return {name: found.get(name) or whys[name] for name in urls}

    return go


def packed(coding, body, **options):
    return Reply(body, headers={"Content-Encoding": coding}, **options)


def flushed(data, wbits):
    packer = zlib.compressobj(wbits=wbits)
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def cut_replies():
    brotli_packer, zstd_packer = brotli.Compressor(), zstd.ZstdCompressor()
    return {
        "reset": Reply(CUT, ending="reset"),
        "short": Reply(CUT, headers={"Content-Length": len(WHOLE)}, ending="close"),
        "chunked": Reply(b"%x\r\n%b\r\n" % (len(CUT), CUT), headers={"Transfer-Encoding": "chunked"}, ending="close"),
        "gzip": packed("gzip", flushed(CUT, 31)),
        "gzip-closed": packed("GZIP", flushed(CUT, 31), ending="close"),
        "gzip-header": packed("gzip", flushed(CUT, 31)[:12]),
        "gzip-members": packed("x-gzip", gzip.compress(CUT[:9]) + flushed(CUT[9:], 31)),
        "deflate": packed("deflate", flushed(CUT, 15)),
        "raw-deflate": packed("deflate", flushed(CUT, -15)),
        "br": packed("br", brotli_packer.process(CUT) + brotli_packer.flush()),
        "zstd": packed("zstd", zstd_packer.compress(CUT, zstd_packer.FLUSH_BLOCK)),
    }


@pytest.mark.parametrize("secure", [False, True], ids=["http", "https"])
def test_a_cut_response_is_tried_again_and_then_fails(fetch, serve, write, secure):
    root, cut, bare = Certificate("root"), cut_replies(), PAGE.encode()
    whole = {
        "closed": Reply(PAGE, ending="close"),
        "no-end-tag": Reply(f"<html>{PAGE}", ending="close"),
        "closed-early-once": in_turn(Reply(CUT, ending="close"), Reply(WHOLE, ending="close")),
        "reset-after-the-end": Reply(WHOLE, ending="reset"),
        "no-trailer": packed("gzip", gzip.compress(WHOLE)[:-8]),
        "junk-after": packed("gzip", gzip.compress(bare) + b"\r\n"),
        "whole-gzip": packed("gzip", gzip.compress(bare + b" " * 2**18), ending="reset"),
        "whole-deflate": packed("deflate", zlib.compress(bare + b" " * 2**18)),
        "whole-br": packed("br", brotli.compress(bare + b" " * 2**18)),
        "whole-zstd": packed("zstd", zstd.compress(bare + b" " * 2**18)),
        **{f"{name}-once": in_turn(reply, PAGE) for name, reply in cut.items()},
    }
    tls = Certificate("site", root, host=HOST).server(write) if secure else None
    site = serve({f"/{name}": reply for name, reply in (cut | whole).items()}, tls=tls)
    env = {"SSL_CERT_FILE": str(write("root.pem", root.pem))}
    found = fetch({name: f"{site.url}/{name}" for name in cut | whole}, env=env)
    assert found == dict.fromkeys(cut, "response cut short") | dict.fromkeys(whole, PHONE)
    assert {site.paths.count(f"/{name}") for name in cut} == {4}
    assert site.paths.count("/closed") == 1


def test_a_cut_robots_txt_is_not_permission(crawl, serve):
    site = serve({"/robots.txt": Reply("User-agent: *\nDisal", ending="reset"), "/": PAGE})
    assert (crawl(source=site.url).code, site.paths) == (1, [])


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_each_fault_of_tls_is_named_and_its_remedy_works(fetch, serve, write):
    root = Certificate("root")
    middle = Certificate("middle", root)
    leaf = Certificate("site", middle, host=HOST)
    old = leaf.server(write, middle)
    old.set_ciphers("DEFAULT:@SECLEVEL=0")
    old.minimum_version = old.maximum_version = ssl.TLSVersion.TLSv1
    servers = {
        "good": leaf.server(write, middle),
        "unchained": leaf.server(write),
        "old": old,
        "own": Certificate("own", host=HOST).server(write),
        "expired": Certificate("site", root, host=HOST, days_left=-1).server(write),
        "misnamed": Certificate("site", root, host="127.0.0.2").server(write),
    }
    sites = {name: serve({"/": PAGE}, tls=tls) for name, tls in servers.items()}
    urls, env = {name: site.url for name, site in sites.items()}, only_in_certifi(root, write)

    found = fetch(urls, env=env)
    assert found["good"] == PHONE
    assert "intermediate" in found["unchained"] and "SSL_CERT_FILE" in found["unchained"]
    assert "self-signed" in found["own"] and "expired" in found["expired"] and "another host" in found["misnamed"]
    assert [name for name, site in sites.items() if site.log] == ["good"]

    remedy = dict(word.split("=", 1) for word in found["old"].rstrip(")").split() if "=" in word)
    env["SSL_CERT_FILE"] = str(write("middle.pem", middle.pem))
    found = fetch(urls, env=env, settings=remedy)
    assert [name for name in urls if found[name] == PHONE] == ["good", "unchained", "old"]
    assert fetch({"own": urls["own"]}, settings={"DOWNLOAD_VERIFY_CERTIFICATES": False}) == {"own": PHONE}


def test_long_headers_are_read_as_far_as_a_browser_reads_them(fetch, serve):
    sizes = {"long": 200_000, "endless": 300_000}
    site = serve({f"/{name}": Reply(PAGE, headers={"Link": "x" * size}) for name, size in sizes.items()})
    found = fetch({name: f"{site.url}/{name}" for name in sizes})
    assert found["long"] == PHONE
    assert "header is over 256 KiB" in found["endless"]


def test_a_cookie_is_kept_with_no_download_of_the_suffix_list(fetch, serve, proxy, tmp_path):
    greeting = Reply(status=302, headers={"Location": "/in", "Set-Cookie": "seen=1"})
    site = serve({"/": greeting, "/in": lambda seen: PAGE if seen.headers["Cookie"] == "seen=1" else ""})
    env = {"TLDEXTRACT_CACHE": str(tmp_path / "suffixes")}
    assert fetch({"page": site.url}, env=env) == {"page": PHONE}
    assert (proxy.log, (tmp_path / "suffixes").exists()) == ([], False)


def test_a_refresh_is_followed_only_where_it_leads_away_from_a_notice(fetch, serve):
    def refresh(seconds, url, body=PAGE):
        return f'<meta charset="utf-8"><meta http-equiv="refresh" content="{seconds}; URL={url}">{body}'

    other = shop(NAME, "03-5550-0999")
    routes = {
        "/self": refresh(5, "/self"),
        "/anchor": refresh(0, "anchor#top"),
        "/counting": lambda seen: refresh(1, f"?n={int(seen.params.get('n', 0)) + 1}"),
        "/round": refresh(1, "/back"),
        "/cookie": lambda seen: (
            PAGE if seen.headers["Cookie"] else Reply(refresh(0, "/cookie", ""), headers={"Set-Cookie": "ok=1"})
        ),
        "/session": Reply(refresh(5, "/session"), headers={"Set-Cookie": "id=1; Path=/session"}),
        "/ten": refresh(10, "/new", "<p>10秒お待ちください</p>"),
        "/thirty": refresh(30, "/new", "<p>当店のホームページは移転しました。</p>"),
        "/minute": refresh(60, "/new", "<p>This page has Moved.</p>"),
        "/slides": refresh(30, "/other"),
        "/logout": refresh(1800, "/other", PAGE + "<p>移転しました</p>"),
    }
    site = serve({**routes, "/new": PAGE, "/other": other, "/back": redirect("/round")})
    assert fetch({path: site.url + path for path in routes}) == dict.fromkeys(routes, PHONE)
    assert [site.paths.count(path) for path in ("/self", "/anchor", "/round", "/session")] == [1, 1, 2, 2]
    assert site.paths.count("/counting") <= 4
