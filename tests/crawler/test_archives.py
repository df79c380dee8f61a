"""ZIP and gzip around what is read."""

import gzip
import io
import tarfile
import zipfile

import openpyxl
import pytest
from loopback import Reply, gzip_of_a_gigabyte, shop

import saguru
from saguru.extractors.base import Refused
from saguru.pipelines import archives

TABLE = "地区,世帯,人口\n東区,1200,3400\n西区,560,780\n"
VALUES = [1200, 3400, 560, 780]


class WindowsEntry(zipfile.ZipInfo):
    def _encodeFilenameFlags(self):
        return self.filename.encode("cp932"), self.flag_bits


def zipped(files, method=zipfile.ZIP_DEFLATED, entry=zipfile.ZipInfo):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(entry(name), content, method)
    return buffer.getvalue()


def workbook():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for line in TABLE.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(buffer)
    return buffer.getvalue()


def tar():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return buffer.getvalue()


def test_a_folder_a_file_and_a_url_give_each_document_of_an_archive(crawl, command, serve, write):
    members = {"統計\\人口.csv": TABLE.encode("cp932"), "b.xlsx": workbook(), "__MACOSX/._b.xlsx": "x", "a.css": "x"}
    files = {"a.zip": zipped(members, entry=WindowsEntry), "b.csv.gz": gzip.compress(TABLE.encode())}
    files |= {"c.xlsx.gz": gzip.compress(workbook()), "nameless": zipped({"a.csv": TABLE})}
    site = serve({f"/{name}": Reply(body, headers={"Content-Type": "binary/x"}) for name, body in files.items()})
    for name, body in files.items():
        write(f"data/{name}", body)
    sources = ["data", *(f"data/{name}" for name in files), *(f"{site.url}/{name}" for name in files)]
    done = crawl("tables", seeds=write("seeds.csv", "\n".join(["source", *sources])))
    assert (done.code, [record["value"] for record in done.records]) == (0, VALUES * 15)
    inside = {record["url"].partition("a.zip#")[2] for record in done.records}
    assert inside == {"", "b.xlsx", "%E7%B5%B1%E8%A8%88/%E4%BA%BA%E5%8F%A3.csv"}
    assert "a.zip#b.xlsx" in command("explain", "data/a.zip").stderr
    url = next(record["url"] for record in done.records if record["url"].startswith("file:"))
    assert "1200" in command("explain", url).stdout


def test_local_search_finds_each_page_of_a_zip(crawl, write):
    write("web/site.zip", zipped({"a.html": shop("喫茶こもれび"), "b.html": shop("喫茶こもれび", "03-5550-0200")}))
    write("web/c.html.gz", gzip.compress(shop("喫茶こもれび", "03-5550-0300").encode()))
    done = crawl(keyword="喫茶こもれび", search="local", settings={"SAGURU_LOCAL_PATH": "web"})
    assert sorted(done.values()) == ["03-5550-0100", "03-5550-0200", "03-5550-0300"]


def test_the_plain_functions_read_archives():
    assert [cell.value for cell in saguru.tables(zipped({"a.csv": TABLE, "b.xlsx": workbook()}))] == VALUES * 2
    assert len(saguru.attributes(gzip.compress(shop("店").encode()))) == 3


def test_a_bad_archive_is_named_costs_nothing_else_and_shows_in_the_exit_code(crawl, write):
    good = zipped({"a.csv": TABLE})
    locked = bytearray(good)
    locked[good.index(b"PK\x01\x02") + 8] |= 1
    bad = {
        "bomb.csv.gz": gzip_of_a_gigabyte(),
        "bomb.zip": zipped({"a.csv": bytes(archives.MAX_DOCUMENT_BYTES + 1)}),
        "cut.csv.gz": gzip.compress(TABLE.encode())[:-12],
        "cut.zip": good[:-30],
        "locked.zip": bytes(locked),
        "twice.csv.gz": gzip.compress(gzip.compress(TABLE.encode())),
        "nested.zip": zipped({"inner.zip": good, "a.csv": TABLE}),
        "method.zip": zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2),
        "other.tar.gz": tar(),
        "other.7z": b"7z\xbc\xaf\x27\x1c",
    }
    for name, body in bad.items():
        write(f"data/{name}", body)
    done = crawl("tables", source="data")
    assert (done.code, done.summary["unread"], [record["value"] for record in done.records]) == (3, len(bad), VALUES)
    assert done.summary["failures"] == {
        "over 64 MiB": 2,
        "archive is cut short or damaged": 2,
        "archive is encrypted": 1,
        "archive inside an archive": 3,
        "archive format not supported": 2,
    }
    assert all(name in done.stderr for name in bad)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_MEMBERS", "files"), ("MAX_DIRECTORY_BYTES", "files"), ("MAX_ARCHIVE_BYTES", "unpacks")]
)
def test_an_archive_past_a_limit_is_refused_whole(monkeypatch, limit, cause):
    monkeypatch.setattr(archives, limit, 2)
    with pytest.raises(Refused, match=cause):
        saguru.tables(zipped(dict.fromkeys("abc", TABLE)))


def test_a_zip_of_many_small_bombs_is_refused_whole():
    with pytest.raises(Refused, match="unpacks to too much"):
        saguru.tables(zipped(dict.fromkeys("abc", bytes(22 * 2**20))))


def test_seeds_come_in_archives_too(crawl, write):
    write("a.html", shop("喫茶こもれび"))
    seeds = "keyword,source\n喫茶こもれび,a.html\n"
    assert len(crawl(seeds=write("s.csv.gz", gzip.compress(seeds.encode()))).records) == 3
    both = zipped({"east.csv": seeds, "readme.txt": "お読みください", "west.csv": seeds.encode("cp932")})
    done = crawl(seeds=write("s.zip", both))
    assert (done.code, len(done.records), "readme.txt is left out" in done.stderr) == (0, 6, True)
    assert "archive inside an archive" in crawl(seeds=write("n.zip", zipped({"s.zip": both}))).stderr
