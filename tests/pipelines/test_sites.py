import pytest

from saguru.pipelines.sites import site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://shop.example.co.jp/a", "example.co.jp"),
        ("https://WWW.Example.com.:8443/", "example.com"),
        ("https://hana.hatenablog.com/entry/1", "hana.hatenablog.com"),
        ("http://hana.blog12.fc2.com/", "hana.blog12.fc2.com"),
        ("https://hana.github.io/", "hana.github.io"),
        ("https://note.com/hana/n/1", "note.com/hana"),
        ("https://www.komorebi.example/", "komorebi.example"),
        ("http://user:password@127.0.0.1:8000/a", "127.0.0.1:8000"),
        ("file:///saved/a.html", "file:///saved/a.html"),
        ("https://www.喫茶.example/", "xn--71ru37h.example"),
        ("https://xn--71ru37h.example/a", "xn--71ru37h.example"),
    ],
)
def test_the_site_is_who_published_the_page(url, site):
    assert site_of(url) == site
