"""Made-up small shops and firms. They show the model what the labelled pages have too few of, and are never scored."""

import json
from collections.abc import Iterator
from decimal import Decimal
from random import Random

from saguru.extractors.products.details import has_check_digit
from saguru.extractors.text import squash
from saguru.extractors.values.shop_words import stock_state
from saguru.training.products.examples import Example

# For each part of a page, its wordings in Japanese and in English. {} is an amount.
_WORDS = {
    "site": ("みなと雑貨店|こだま電機 通販|しらかば堂|ヤマセ商会", "Harbour Goods|Elm Supply Co.|North Pantry"),
    "kind": (
        "電気ケトル|帆布トート|米こうじ味噌 750g|机上ライト|ほうじ茶",
        "Kettle|Canvas Tote|Desk Lamp|Trail Mug 12oz",
    ),
    "brand": ("ツバメ工業|KOTORI|みのり食品", "Larkin|OSPREY HILL|Fenwick & Co"),
    "price": ("|||価格|販売価格|特価|セール価格|当店価格|お値段", "|||Price|Now|Our price|Sale price"),
    "list": ("||定価|通常価格|メーカー希望小売価格|参考価格", "||Was|List price|RRP|Regular price"),
    "sku": ("商品コード|商品番号|型番|品番|メーカー型番", "SKU|Item no.|Model|Product code|Part number"),
    "gtin": ("JAN|JANコード", "EAN|GTIN|Barcode"),
    "maker": ("ブランド|メーカー", "Brand|Manufacturer"),
    "stock": ("|在庫|在庫状況", "|Availability"),
    "state": (
        "在庫あり|在庫あり|残り3点|売り切れ|在庫切れ|お取り寄せ",
        "In stock|In stock|Only 3 left|Sold out|Pre-order",
    ),
    "buy": ("カートに入れる|購入する|買い物かごに入れる", "Add to cart|Buy now|Add to basket"),
    "banner": (
        "{}以上のお買い上げで送料無料|新規登録で{}クーポン|カート 合計 {}",
        "Free shipping over {}|Get {} off|Total {}",
    ),
    "charge": (
        "送料 {}|送料：全国一律{}|ポイント {}相当|月々{}から（分割12回）|{}引き|1個あたり{}|延長保証 +{}|中古品 {}より",
        "Shipping: {}|+ {} delivery|or 4 payments of {}|{}/mo with credit|You save {}|{} per unit|Used from {}",
    ),
    "related": (
        "関連商品|おすすめ商品|この商品を見た人は|ランキング",
        "Related products|You may also like|Recently viewed",
    ),
    "sellers": ("他の出品者|ほかのショップの価格", "Other sellers|More offers"),
    "details": ("商品説明|仕様|商品情報", "Description|Specifications"),
    "spec": ("重量：480g|サイズ：W120×H85mm|内容量：200g|色：白", "Weight: 480g|Size: 12x8cm|Colour: white"),
    "prose": ("毎日の暮らしに寄り添います。|詳しくはお問い合わせください。", "Made for every day.|Ask us for more."),
    "notice": (
        "在庫切れの際はご連絡します。|メーカー保証について|ブランド一覧",
        "We write if an item is sold out.|Brand list",
    ),
    "firm": (
        "みなと会計事務所|こだま整体院|株式会社ヤマセ|しらかば英会話",
        "Harbour Legal|Elm Dental|North Tutors Ltd",
    ),
    "page": ("料金表|ご利用料金|会社概要|メニュー|ご案内|レッスン|アクセス", "Pricing|Our fees|About us|Menu|Lessons"),
    "fee": (
        "初回相談|顧問料|60分コース|入会金|資本金|ランチ|料金|価格",
        "Consultation|Monthly plan|Check-up|Lunch|Price",
    ),
    "contact": ("住所：青葉市本町1-2|電話：03-0000-0000|営業時間：9:00〜18:00", "Phone: 555-0100|Hours: 9 to 5"),
    "listing": ("商品一覧|新着商品|キッチン用品|セール", "All products|New in|Kitchen|Sale"),
}


def generate(count: int) -> Iterator[Example]:
    for number in range(count):
        writer = _Writer(Random(number))
        sells = number % 3 > 0
        page = writer.product() if sells else writer.random.choice((writer.firm, writer.firm, writer.listing))()
        yield Example(str(number), f"generated {number}", "train", "", page.encode(), sells, writer.answers)


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random, self.is_japanese = random, random.random() < 0.65
        self.answers: dict[str, set[object]] = {}
        self.form = self.pick("{:,}円|¥{:,}|￥{:,}|{}円" if self.is_japanese else "${:,}.00|£{:,}|{},00 €")
        self.has_classes = self.maybe(0.6)
        self.pair_form = self.pick(
            "<p>{}：{}</p>|<div>{} {}</div>|<dl><dt>{}<dd>{}</dl>|<table><tr><th>{}<td>{}</table>|<ul><li>{}: {}</ul>"
        )

    def pick(self, choices: str) -> str:
        return self.random.choice(choices.split("|"))

    def say(self, part: str) -> str:
        return self.pick(_WORDS[part][not self.is_japanese])

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def amount(self, low: int = 30, high: int = 3000) -> int:
        return self.random.randint(low, high) * (10 if self.is_japanese else 1)

    def money(self, low: int = 30, high: int = 3000) -> str:
        return self.form.format(self.amount(low, high))

    def styled(self, names: str, text: str, tag: str = "span") -> str:
        return f'<{tag} class="{self.pick(names) if self.has_classes else ""}">{text}</{tag}>'

    def pair(self, label: str, value: str) -> str:
        return self.pair_form.format(label, value) if label else f"<p>{value}</p>"

    def item(self) -> str:
        return f"{self.say('brand') * self.maybe(0.4)} {self.say('kind')} {self.pick('||Mini|Pro|2')}".strip()

    def code(self) -> str:
        return self.pick("KT-{}|{}|A{}-WH|ab{}").format(self.random.randint(100, 999999))

    def cards(self, least: int, most: int) -> str:
        form = self.pick(
            '<li><a href="/{0}">{1}</a> {2}{3}</li>|<li><a href="/{0}"><h3>{1}</h3><p>{2}</p></a>{3}</li>'
            '|<div><h3><a href="/{0}">{1}</a></h3><p>{2}</p>{3}</div>|<div><h3>{1}</h3><p>{2}</p>{3}</div>'
        )
        extra = self.pick("|||buy|state|sku")
        cards = []
        for number in range(self.random.randint(least, most)):
            code = f": {self.code()}" * (extra == "sku")
            more = extra and f"<p>{self.say(extra)}{code}</p>"
            cards.append(form.format(number, self.item(), self.styled("price", self.money()), more))
        return f"<ul>{''.join(cards)}</ul>"

    def frame(self, title: str, site: str, body: str, head: str = "") -> str:
        title = self.random.choice((*(f"{title} {bar} {site}" for bar in "|-｜–"), f"{site}：{title}", title, site, ""))
        top = self.pick("<h1>{}</h1>|<p>{}</p>|<p>{}</p>|").format(site)
        top += f"<p>{self.say('banner').format(self.money())}</p>" * self.maybe(0.4)
        header = self.pick("<header>{}</header>|<div>{}</div>|{}").format(top)
        return f"<title>{title}</title>{head}{header}<div>{body}</div>{f'<footer>© {site}</footer>' * self.maybe(0.6)}"

    def price_lines(self) -> list[str]:
        net = self.amount()
        paid, shown = net, self.styled("price|sale-price|item-price|txt", self.form.format(net))
        if self.is_japanese and self.maybe(0.3):
            paid = net * self.random.choice((108, 110)) // 100
            forms = "{0}（税込{1}）|{1}（税抜{0}）|{0}（税抜） {1}（税込）|{1}（本体{0}＋税）|税抜 {0}<br>税込 {1}"
            forms += "|{0} 税込{1}"
            shown = self.pick(forms).format(shown, self.styled("price|tax", self.form.format(paid)))
        elif self.is_japanese:
            shown += self.pick("|（税込）|（税込）| 税込|（税別）|＋税|（税込・送料別）| 送料無料")
        self.answers["price"] = {Decimal(paid)}
        lines = [self.pair(self.say("price"), shown)]
        if self.maybe(0.45):
            label, former = self.say("list"), self.form.format(paid * self.random.randint(112, 180) // 100)
            former = self.styled("price|old-price|list-price", former, self.pick("del|s" + "|span|span" * bool(label)))
            lines.insert(self.maybe(0.3), self.pair(label, former + self.pick("|（税込）") * self.is_japanese))
        elif self.maybe(0.1):  # With no other, the list price is the price.
            lines = [self.pair(self.say("list"), shown)]
        return lines

    def with_charges(self, lines: list[str]) -> str:
        for _ in range(self.random.choice((0, 0, 1, 2, 3))):
            charge = f"<p>{self.say('charge').format(self.money(3, 90))}</p>"
            lines.insert(0 if self.maybe(0.15) else len(lines), charge)
        return "".join(lines)

    def product(self) -> str:
        name, brand, code, state = self.item(), self.say("brand"), self.code(), self.say("state")
        stem = f"49{self.random.randrange(10**10):010}"
        gtin = next(stem + digit for digit in "0123456789" if has_check_digit(stem + digit))
        facts = {
            "sku": (self.say("sku"), code, squash(code)),
            "gtin": (self.say("gtin"), gtin, gtin),
            "brand": (self.say("maker"), brand, squash(brand)),
            "stock": (self.say("stock"), self.styled("stock|note", state), stock_state(state.lower())),
        }
        shown = {fact: parts for fact, parts in facts.items() if self.maybe(0.55)}
        self.answers = {fact: {shown[fact][2]} if fact in shown else set() for fact in facts}
        self.answers |= {"name": {squash(name)}, "price": set()}
        parts = [self.pair(label, value) for label, value, _ in shown.values()]
        parts += [f"<p>{self.say('prose')}</p>", f"<p>{self.say('spec')}</p>"][self.random.randint(0, 2) :]
        self.random.shuffle(parts)
        cut, has_price = self.random.randint(0, len(parts)), self.maybe(0.88)
        parts.insert(self.random.choice((0, 0, cut)), self.with_charges(self.price_lines() if has_price else []))
        parts.insert(cut + 1, f"<form><button>{self.say('buy')}</button></form>" * self.maybe(0.75))
        parts.insert(cut + 2, f"<h2>{self.say('details')}</h2>" * self.maybe(0.4))
        heading = self.styled("product-name|item-title|ttl", name, self.pick("h1|h1|h1|h2|h2|h3"))
        body = self.styled("product-detail|main|item", heading + "".join(parts), "div")
        if self.maybe(0.15):
            offers = (f"<tr><td>{self.say('site')}<td>{self.money()}<td>{self.say('state')}" for _ in range(4))
            body += f"<h2>{self.say('sellers')}</h2><table>{''.join(offers)}</table>"
        if self.maybe(0.55):
            others = self.styled("related|box", f"<h2>{self.say('related')}</h2>{self.cards(1, 5)}", "section")
            body = others + body if self.maybe(0.2) else body + others
        body += f"<p>{self.say('notice')}</p>" * self.maybe(0.3)
        head = ""
        if has_price and self.maybe(0.3):
            if self.maybe(0.25):  # Scripts fill the page.
                body = heading
                self.answers |= {fact: set() for fact in facts}
            head = self.open_graph() if self.maybe(0.35) else self.json_ld(name, code, gtin, brand)
        return self.frame(name, self.say("site"), body, head)

    def open_graph(self) -> str:
        tags = {"og:type": "product", f"{self.pick('og|product')}:price:amount": str(*self.answers["price"])}
        return "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())

    def json_ld(self, name: str, code: str, gtin: str, brand: str) -> str:
        offer = {"@type": "Offer", "price": str(*self.answers["price"]), "availability": "InStock"}
        markup = {"@type": "Product", "name": name, "sku": code, "gtin13": gtin, "brand": brand, "offers": offer}
        self.answers |= {"sku": {squash(code)}, "gtin": {gtin}, "brand": {squash(brand)}}
        self.answers["stock"] = self.answers["stock"] or {"in stock"}
        return f'<script type="application/ld+json">{json.dumps(markup)}</script>'

    def firm(self) -> str:
        firm = self.say("firm")
        heading, note = self.say("page") if self.maybe(0.7) else firm, self.pick("|（税込）") * self.is_japanese
        count = self.random.choice((0, 0, 1, 1, 2, 3, 5))
        parts = [self.pair(self.say("fee"), self.styled("price|txt", self.money()) + note) for _ in range(count)]
        parts += [f"<p>{self.say(self.pick('contact|contact|prose'))}</p>" for _ in range(self.random.randint(1, 3))]
        self.random.shuffle(parts)
        return self.frame(heading, firm, self.styled("title|ttl", heading, self.pick("h1|h1|h2")) + "".join(parts))

    def listing(self) -> str:
        heading = self.say("listing")
        return self.frame(heading, self.say("site"), f"<h1>{heading}</h1>{self.cards(3, 12)}")
