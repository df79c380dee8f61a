"""Habits that few publishers have. Each is the smallest sheet that shows one, with a cell that depends on its rule."""

import re
from datetime import datetime

import pytest
from sheets import cells, workbook

from saguru.extractors.base import Rejected

WARDS = "東区|120|340;西区|150|310"
WIDE = "東区|120|340|56|78;西区|150|310|52|71"


def sheet(typed, **options):
    """; ends a row and | a cell. As in Excel, ' marks digits as text. @ marks a date."""
    rows = [list(map(stored, row.split("|"))) for row in typed.split(";")]
    places = ((r, c) for r, row in enumerate(rows, 1) for c, value in enumerate(row) if isinstance(value, datetime))
    dates = {f"{'ABCDE'[c]}{r}": {"num_format": "yyyy/mm/dd"} for r, c in places}
    return workbook(rows, **{"styles": dates, **options})


def stored(text):
    if text.startswith("@"):
        return datetime.fromisoformat(text[1:])
    return float(text) if re.fullmatch(r"[\d.]+", text) else text.removeprefix("'") or None


def habit(name, typed, address, expected, **options):
    return pytest.param(typed, options, address, expected, id=name)


def described(cell):
    """Its paths and value, and then any unit (u), period (p) and code (c)."""
    extras = (f" {name[0]}:{found}" for name in ("unit", "period", "code") if (found := getattr(cell, name)))
    return f"{'/'.join(cell.row_path)} | {'/'.join(cell.column_path)} ={cell.value}{''.join(extras)}"


HABITS = [
    habit(
        "unit in the corner beside a caption",
        f"国民所得;;（単位：億円）|実数;|令和2年度|令和3年度;{WARDS}",
        "B5",
        "東区 | 令和2年度 =120 u:億円 p:FY2020",
    ),
    habit(
        "lone caption over the last columns",
        "||輸出;地区|生産|数量|金額;東区|120|340|56;西区|150|310|52",
        "C3",
        "東区 | 輸出/数量 =340",
    ),
    habit(
        "unknown unit set flush right",
        f"地区|生産量|出荷量;|梱|梱;{WARDS}",
        "B3",
        "東区 | 生産量 =120 u:梱",
        styles={"B2:C2": {"align": "right"}},
    ),
    habit(
        "period among units",
        "地区|世帯|人口|男|女|調査;|世帯|人|人|人|令和2年;東区|120|340|156|184|45;西区|150|310|152|158|41",
        "F3",
        "東区 | 調査/令和2年 =45 p:2020",
    ),
    habit(
        "centring ends at a line",
        f"地区|人口|||;|男|女|世帯|面積;{WIDE}",
        "D3",
        "東区 | 世帯 =56 u:世帯",
        styles={"B1:E1": {"align": "center_across"}, "D1:D2": {"left": 1}},
    ),
    habit(
        "western year under a year without its era",
        f"地区|平成29年|30年|令和元年|2年;|2017|2018|2019|2020;{WIDE}",
        "C3",
        "東区 | 30年 =340 p:2018",
        drawing="##### ##### ##### #####",
    ),
    habit(
        "english names over japanese units",
        "Area|Exports|;|China|Korea;|千円|千円;East|120|340;West|150|310",
        "B4",
        "East | Exports/China =120 u:千円",
        merges="B1:C1",
        drawing="### ### ### ### ###",
    ),
    habit(
        "marks in a column after a gap",
        "地区|世帯|人口|||面積;東区|120|340||r|56;西区|150|310||r|52;南区|110|300||p|42;北区|100|290",
        "F2",
        "東区 | 面積 =56",
    ),
    habit("unlabelled rows that count up", "甲|乙|丙;5|9|2;1|2|3;7|4|8", "A2", " | 甲 =5"),
    habit("row of dashes with a unit", f"地区|世帯|人口;(人)|-|-;{WARDS}", "B2", None),
    habit(
        "wider table after blank rows",
        "地区|世帯;東区|120;西区|150;;;本町|11|340|56|78;栄町|15|310|52|71",
        "B6",
        "本町 |  =11",
    ),
    habit(
        "title again on each page",
        "人口統計||人口統計;施設|住所|種別;中央館|本町|図書館;東館|栄町|公民館;西館|緑町|体育館",
        "B3",
        "中央館 | 住所 =本町",
    ),
    habit(
        "list of sentences",
        "休館日|月曜日は休みます。;料金|無料です。;駐車場|ありません。",
        "B1",
        "休館日 |  =月曜日は休みます。",
    ),
    habit(
        "marks before the names",
        "番号||品目|数量|金額;1|※|りんご|120|340;2||みかん|150|310;3|※|もも|110|300",
        "D2",
        "りんご | 数量 =120 c:1",
    ),
    habit("only marks as text", "人口||世帯;120|r|340;150|p|310", "A2", " | 人口 =120"),
    habit(
        "padded numbers after the names",
        "地区|No|男|女;東区|'03|120|340;西区|'11|150|310;南区|'07|110|300",
        "C2",
        "東区 | 男 =120 c:03",
    ),
    habit(
        "unheaded years after the names",
        "品目||数量|金額;りんご|2018|120|340;みかん|2019|150|310;もも|2020|110|300",
        "C2",
        "りんご/2018 | 数量 =120 p:2018",
    ),
    habit(
        "constant column among labels",
        "地域|表章|品目|数量|金額;東部|7|りんご|120|340;東部|7|みかん|150|310;西部|7|りんご|110|300;西部|7|みかん|100|290",
        "D2",
        "東部/りんご | 数量 =120 c:7",
    ),
    habit(
        "years and months before a label",
        "地域|調査|回|品目|数量;東部|2018|3|りんご|120;東部|2018|1|みかん|150;西部|2019|3|りんご|110;西部|2019|2|みかん|100",
        "C2",
        "東部/2018 | 回 =3 u:回 p:2018",
    ),
    habit(
        "era in a column of its own",
        "||男|女;昭和|55|120|340;|60|150|310;平成|2|110|300;|7|100|290",
        "C2",
        "昭和/55 | 男 =120 p:1980",
    ),
    habit(
        "era in a column of its own, under headings",
        "元号|和年|男|女;昭和|55|120|340;昭和|60|150|310;平成|2|110|300;平成|7|100|290",
        "C2",
        "昭和/55 | 男 =120 p:1980",
    ),
    habit(
        "years under the stub's merged heading",
        "国・年次||男|女;日本|2015|120|340;米国|2016|150|310;英国|2014|110|300",
        "C2",
        "日本/2015 | 男 =120 p:2015",
        merges="A1:B1",
    ),
    habit(
        "line numbers under the stub's merged heading",
        "産業||男|女;農業|1|120|340;林業|2|150|310;漁業|3|110|300;鉱業|4|100|290",
        "C2",
        "農業 | 男 =120 c:1",
        merges="A1:B1",
    ),
    habit(
        "years again on the right under another heading",
        "調査の年|男|女|年次;平成28年|120|340|28;平成29年|150|310|29;平成30年|110|300|30",
        "D2",
        None,
    ),
    habit(
        "labels again on the right under another heading",
        "産業|男|女|区分;農業、林業|120|340|Ａ;漁業|150|310|Ｂ;建設業|110|300|Ｄ",
        "D2",
        None,
    ),
    habit(
        "units between columns of figures",
        "品目|生産||出荷|在庫;りんご|120|kg|340|5;みかん|150|t|310|7;もも|110|kg|300|3",
        "C2",
        "りんご | 生産 =kg",
    ),
    habit(
        "units after a gap",
        "品目|金額||単位|数量;りんご|120||kg|340;みかん|150||t|310;もも|110||kg|300",
        "D2",
        "りんご | 単位 =kg",
    ),
    habit(
        "ages in the first row",
        "地区|最年少|最年長|人数;東区|5歳|80歳|12;西区|7|75|15;南区|6|71|11",
        "B2",
        "東区 | 最年少 =5 u:歳",
    ),
    habit(
        "dates under the captions",
        f"地区|人口|世帯;基準日|@2020-04-01|@2020-10-01;{WARDS}",
        "B3",
        "東区 | 人口 2020-04-01 =120 p:2020-04-01",
    ),
    habit(
        "dates under one caption",
        f"地区|人口|人口;調査日|@2020-04-01|@2021-04-01;{WARDS}",
        "B3",
        "東区 | 人口/2020-04-01 =120 p:2020-04-01",
    ),
    habit("quantities under the captions", f"地区|米|砂糖;|5kg|1kg;{WARDS}", "B3", "東区 | 米/5kg =120"),
    habit("a range under one figure", "区分|料金;基本|120;幅|～150;追加|310", "B2", "基本 | 料金 =120"),
    habit(
        "corner lower than the captions above a heading",
        f"|男|女;地区名||;市部;{WARDS}",
        "B4",
        "市部/東区 | 男 =120",
        drawing="abc abc def ghi jkl",
    ),
    habit("lone title over the figures", f"|第２表 人口;{WARDS}", "B2", "東区 |  =120"),
    habit("note under the header", f"地区|男|女;|※速報値を含む;{WARDS}", "B3", "東区 | 男 =120"),
    habit("only caption is a date", "地区|４月１日現在;東区|120;西区|150", "B2", "東区 | ４月１日現在 =120"),
    habit(
        "only caption has a unit", "地区|人口（単位：人）;東区|120;西区|150", "B2", "東区 | 人口（単位：人） =120 u:人"
    ),
    habit(
        "framed caption that is a date",
        f"|４月１日現在|;{WARDS}",
        "B2",
        "東区 | ４月１日現在 =120",
        merges="B1:C1",
        drawing="abb ### ###",
    ),
    habit("note beside a caption", f"注）速報値|市民課調べの値;地区|男|女;{WARDS}", "B3", "東区 | 男 =120"),
    habit(
        "date in the corner of a row of captions",
        f"（４月１日現在）|市民課|統計係;地区|男|女;{WARDS}",
        "B3",
        "東区 | 男 =120",
        styles={"A2:C2": {"top": 1, "bottom": 1}},
    ),
    habit(
        "date and unit above the rule",
        f"|市民課|（単位：人）;地区|男|女;{WARDS}",
        "B3",
        "東区 | 男 =120 u:人",
        styles={"A2:C2": {"top": 1, "bottom": 1}},
    ),
    habit(
        "one date shown twice",
        f"地区|@2020-04-01|@2021-04-01;|@2020-04-01|@2021-04-01;{WARDS}",
        "B3",
        "東区 | 2020-04-01 =120 p:2020-04-01",
        drawing="abc abc ### ###",
        styles={"B1:C1": {"num_format": 'yyyy"年"'}, "B2:C2": {"num_format": 'm"月"d"日"'}},
    ),
    habit(
        "number that opens a label written downwards",
        "区分||男|女;65|東区|120|340;以|西区|150|310;上|南区|110|300;全|北区|100|290",
        "C2",
        "65 以 上/東区 | 男 =120",
        drawing="aabc d### d### d### e###",
    ),
    habit(
        "wrapped caption beside a merged one",
        f"地区|人口||一世帯平均|人口;|男|女|人員|密度;{WIDE}",
        "D3",
        "東区 | 一世帯平均 人員 =56",
        merges="B1:C1",
        styles={"A2:E2": {"bottom": 1}},
    ),
    habit(
        "wrapped english caption beside a merged one",
        "Area|People||Mean|Land;|Men|Women|2-room flats|Area;East|120|340|56|78;West|150|310|52|71",
        "D3",
        "East | Mean 2-room flats =56",
        merges="B1:C1",
        styles={"A2:E2": {"bottom": 1}},
    ),
    habit(
        "periods over their captions",
        f"地区|令和2年|令和3年;|実績|計画;{WARDS}",
        "B3",
        "東区 | 令和2年/実績 =120 p:2020",
        styles={"A2:C2": {"bottom": 1}},
    ),
    habit(
        "split spanner that opens with a year",
        "地区|令和2年|国勢調査|世帯;|男|女|;東区|120|340|56;西区|150|310|52",
        "B3",
        "東区 | 令和2年 国勢調査/男 =120",
        drawing="abbc adec #### ####",
    ),
    habit(
        "label wrapped inside its box",
        "産業|男|女;農業|150|310;電気ガス|120|340;水道業||;建設業|110|300",
        "B3",
        "電気ガス 水道業 | 男 =120",
        drawing="### ### abc abc ###",
    ),
    habit(
        "label of three lines inside its box",
        "産業|男|女;農業|150|310;学術研究||;専門技術|120|340;サービス業||;建設業|110|300",
        "B4",
        "学術研究 専門技術 サービス業 | 男 =120",
        drawing="### ### abc abc abc ###",
    ),
    habit(
        "two outer labels in one box",
        "地域|品目|男|女;東部|りんご|120|340;西部|みかん|150|310;|もも|110|300;全域|合計|380|950",
        "C2",
        "東部/りんご | 男 =120",
        drawing="#### aabc aabc aabc ddef",
    ),
    habit(
        "small table of decimals right above another", f"平均気温|15.2;;地区|男|女;{WARDS}", "B1", "平均気温 |  =15.2"
    ),
    habit("small table without labels above another", f"男|女;12|34;;地区|世帯|人口;{WARDS}", "A2", " | 男 =12"),
    habit(
        "title right under a table",
        f"地区|男|女;{WARDS};第２表 世帯||（単位：戸）;地区|持家|借家;{WARDS}",
        "B6",
        "東区 | 持家 =120 u:戸",
    ),
    habit("date right under a table", f"地区|男|女;{WARDS};（４月１日現在）||市民課", "C4", None),
    habit(
        "year typed at its first month",
        "年|月|男|女;|11月|120|340;|12月|150|310;令和3年|1月|110|300;|2月|100|290;|3月|90|280;|4月|80|270;|5月|70|260",
        "C2",
        "11月 | 男 =120",
        styles={"A1:D1": {"bottom": 1}},
    ),
    habit(
        "era typed where it starts",
        "||男|女;|30年|120|340;令和|元年|150|310;|2年|110|300;|3年|100|290",
        "C2",
        "30年 | 男 =120",
        styles={"A1:D1": {"bottom": 1}},
    ),
    habit(
        "outer label late in an open table",
        "||男|女;|総数|500|1200;|東区|120|340;|西区|150|310;再掲|本町|110|300;|栄町|100|290",
        "C2",
        "総数 | 男 =500",
        styles={"A1:D1": {"bottom": 1}},
    ),
    habit(
        "heading in a table with many blanks",
        "品目|甲|乙|丙;果物;りんご|120;みかん||310;もも|||56;なし|110",
        "B3",
        "果物/りんご | 甲 =120",
    ),
    habit(
        "ruled empty column left of the stub",
        "||男|女;|市部|270|650;|東区|120|340;|西区|150|310;|郡部|110|300",
        "C3",
        "市部/東区 | 男 =120",
        drawing="aabc dd## d### d### ee##",
    ),
    habit("date among the rows", f"地区|男|女;（４月１日現在）;{WARDS}", "B3", "東区 | 男 =120"),
    habit(
        "bold total closes its rows",
        "Item|2019|2020;Sales|500|510;Wages|120|340;Rent|150|310;Total costs|270|650;Interest|30|20;Tax|45|50",
        "B6",
        "Interest | 2019 =30 p:2019",
        styles={"A2 A5": {"bold": 1}},
    ),
    habit(
        "two bold rows open the table",
        "Area|Men|Women;Canada|900|910;East|500|510;Halifax|120|340;Moncton|150|110;West|400|400;Regina|30|20;Banff|45|50",
        "B4",
        "East/Halifax | Men =120",
        styles={"A2 A3 A6": {"bold": 1}},
    ),
    habit(
        "digits line up across columns",
        "年齢||男|女;15～64歳||270|650;|15～19歳|120|340;|20～24歳|150|310",
        "C3",
        "15～64歳/15～19歳 | 男 =120",
    ),
    habit(
        "bare month after a month",
        "年月|男|女;令和2年1月|120|340;      2|150|310;      3|110|300",
        "B3",
        "2 | 男 =150 p:2020-02",
    ),
    habit(
        "unit heading ends at a blank row",
        "項目|令和2年|令和3年;人口（千人）|120|340;;  出生|150|310;  死亡|110|300",
        "B4",
        "出生 | 令和2年 =150 p:2020",
    ),
    habit(
        "numbers between an era and names",
        "||区分|男|女;平成|2|市部|120|340;平成|2|郡部|150|310;平成|7|市部|110|300;平成|7|郡部|100|290",
        "D2",
        "平成/2/市部 | 男 =120 p:1990",
    ),
    habit(
        "western years beside few eras",
        "和暦|西暦|男|女;平成2年|1990|120|340;|1995|150|310;|2000|110|300",
        "C2",
        "平成2年 | 男 =120 p:1990",
    ),
    habit(
        "padded months with a rare word",
        "月||男|女;'01||120|340;'02||150|310;'03|速報|110|300;'04||100|290",
        "C4",
        "03/速報 | 男 =110",
    ),
    habit(
        "line numbers in brackets under the stub's heading",
        "区分||男|女;東区|(1)|120|340;西区|(2)|150|310;南区|(3)|110|300;北区|(4)|100|290",
        "C2",
        "東区 | 男 =120 c:(1)",
        merges="A1:B1",
    ),
    habit(
        "years before months",
        "||男|女;2|1月|120|340;2|2月|150|310;3|1月|110|300;3|2月|100|290",
        "C2",
        "2/1月 | 男 =120",
    ),
    habit(
        "numbers before their suffix",
        "||男|女;|総数|520|1240;30|年|120|340;31|年|150|310;32|年|110|300",
        "C3",
        "30 年 | 男 =120",
    ),
    habit(
        "short heading in capitals",
        "Area|Men|Women;World|900|910;;ASIA;;Japan|120|340;Korea|150|310",
        "B6",
        "ASIA/Japan | Men =120",
    ),
    habit(
        "heading merged over the figures",
        f"地区|男|女;総数|900|910;市部;{WARDS};郡部;北町|110|300",
        "B4",
        "市部/東区 | 男 =120",
        merges="A3:C3 A6:C6",
    ),
    habit(
        "figures on the english row",
        "産業|男|女;農業;Agriculture|120|340;建設業;Construction|150|310",
        "B3",
        "農業 | 男 =120",
    ),
    habit(
        "of which under a heading",
        "Item|Men|Women;All|900|910;Imports;of which;  Oil|120|340;  Gas|150|310",
        "B5",
        "Imports/of which/Oil | Men =120",
    ),
    habit(
        "numbered row under a heading that runs on",
        "Item|Men|Women;All|900|910;Exports to;a) Asia|120|340;B) Europe|150|310",
        "B4",
        "a) Asia | Men =120",
    ),
    habit(
        "long spaced heading",
        "区分|男|女;総数|900|910;第 一 次 産 業;農業|120|340;林業|150|310",
        "B4",
        "農業 | 男 =120",
    ),
    habit(
        "bullets under a long heading",
        "区分|男|女;総数|900|910;社会保障関係給付費;・年金|120|340;・医療|150|310",
        "B4",
        "社会保障関係給付費/・年金 | 男 =120",
    ),
    habit(
        "long heading after a blank row",
        "区分|男|女;総数|900|910;;社会保障関係給付費;年金|120|340;医療|150|310",
        "B5",
        "社会保障関係給付費/年金 | 男 =120",
    ),
    habit(
        "long row of zeros",
        "品目|甲|乙|丙;りんご|120;その他の加工食料品;みかん||310;なし;もも|||56",
        "C4",
        "みかん | 乙 =310",
    ),
    habit(
        "indented of which without figures", "区分|男|女;輸入|900|910;  うち原油;輸出|120|340", "B2", "輸入 | 男 =900"
    ),
    habit("numbered heading before a blank row", f"区分|男|女;総数|900|910;(1) 市部;;{WARDS}", "B2", "総数 | 男 =900"),
    habit(
        "currency across a row",
        "Item|North|South|Total;Wages|120|340|$460;Rent|150|310|$460",
        "B2",
        "Wages | North =120 u:$",
    ),
    habit(
        "currency on the first line only",
        "Item|2019|2020;Wages|$120|$340;Rent|150|310;Fuel|30|20;Total|300|670",
        "B3",
        "Rent | 2019 =150 u:$ p:2019",
    ),
    habit(
        "counts above a total of money",
        "Item|2019|2020;Employees|12|14;Wages|$120|$340;Rent|150|310;Total|$270|$650",
        "B2",
        "Employees | 2019 =12 p:2019",
    ),
    habit(
        "english on the row below",
        "産業|男|女;農業|120|340;Agriculture;  米|150|310;  Rice;  麦|110|300",
        "B4",
        "農業/米 | 男 =150",
    ),
    habit(
        "one letter typed in each row of a box",
        "区分|地区|男|女;内|東区|120|340;内|西区|150|310;外|南区|110|300",
        "C2",
        "内/東区 | 男 =120",
        drawing="#### a### a### b###",
    ),
    habit(
        "wrapped captions that end alike",
        f"|人口||世帯|住宅;地区|男|女|総数|総数;{WIDE}",
        "D3",
        "東区 | 世帯 総数 =56",
        merges="B1:C1",
        styles={"B1:C1": {"bottom": 1}, "A2:E2": {"bottom": 1}},
    ),
    habit(
        "title and unit above each of two pages",
        f"建設統計|||建設統計;※速報値|||※速報値;||（単位：億円）||（単位：億円）;;|市内||市外|;|民間|公共|民間|公共;地区|工事|工事|工事|工事;{WIDE}",
        "B8",
        "東区 | 市内/民間/工事 =120 u:億円",
        drawing=". . . . abbcc adefg ahijk ##### #####",
    ),
    habit(
        "footnote mark in a spanner's box",
        "地区||人口|世帯;|1)||;|男|女|;東区|120|340|56;西区|150|310|52",
        "B4",
        "東区 | 人口/男 =120",
        drawing="abbc abbc adec #### ####",
    ),
    habit(
        "next year beside a wide one",
        "年次|||男|女;平成27年||総数|120|340;|28年|総数|150|310;|29年|総数|110|300",
        "D3",
        "28年/総数 | 男 =150 p:2016",
        merges="A2:B2",
    ),
    habit(
        "one number before every period",
        "||男|女;9|平成2年|120|340;9|平成7年|150|310;9|平成12年|110|300;9|平成17年|100|290",
        "C2",
        "平成2年 | 男 =120 p:1990 c:9",
    ),
    habit(
        "first line of a caption before a blank",
        "|Value of||Other|;Area|sales|Share|sales|Share;East|120|340|56|78;West|150|310|52|71",
        "C3",
        "East | Share =340",
    ),
    habit(
        "ages with decimals and a total",
        "性|年齢|人数;男|0.5|120;男|1.5|150;男|総数|270;女|0.5|110;女|1.5|100;女|総数|210",
        "C2",
        "男/0.5 | 人数 =120",
    ),
]


@pytest.mark.parametrize(("typed", "options", "address", "expected"), HABITS)
def test_habit(typed, options, address, expected):
    found = {name: described(cell) for name, cell in cells(sheet(typed, **options)).items()}
    assert found
    assert found.get(address) == expected


def test_a_row_of_long_captions_is_no_prose():
    captions = [
        f"Share of households that {verb} at least once in the last twelve months" for verb in ("moved", "lent")
    ]
    rows = [[None, *captions, captions[0] + "*"], ["Area", "Men", "Women", "Both"], ["East", 120, 340, 56]]
    assert cells(workbook(rows))["C3"].column_path == (captions[1], "Women")


def test_numbered_notes_are_no_table():
    notes = sheet("注1)|速報値を含む|市民課;注2)|外国人を含む|市民課;注3)|推計値|統計係")
    with pytest.raises(Rejected):
        cells(notes)


def test_a_page_marks_how_wide_its_stub_is():
    rows = [(3, "東区", "本町"), (1, "西区", "栄町"), (2, "南区", "緑町")]
    body = "".join(f"<tr><th>{rank}<th>{ward}<th>{town}<td>120<td>340" for rank, ward, town in rows)
    assert cells(f"<table><tr><th>順位<th>地区<th>町<th>男<th>女{body}</table>")["D2"].row_path == ("東区", "本町")


def test_a_page_may_give_the_unit_a_row_inside_the_header():
    head = "<tr><th rowspan=3>地区<th colspan=2>人口<tr><th colspan=2>（単位：人）<tr><th>男<th>女"
    cell = cells(f"<table>{head}<tr><th>東区<td>120<td>340<tr><th>西区<td>150<td>310</table>")["B4"]
    assert (cell.column_path, cell.unit) == (("人口", "男"), "人")


def test_a_title_may_open_with_a_bracket_and_hold_a_date():
    found = cells(sheet(f"（参考）第２表 人口（４月１日現在）|市民課;地区|男|女;{WARDS}"))
    assert found["B3"].title == "（参考）第２表 人口（４月１日現在） 市民課"


@pytest.mark.parametrize(
    ("title", "period"),
    [
        ("人口 公表日：令和5年6月30日", None),
        ("人口 2023年6月30日発行", None),
        ("人口（令和4年10月1日現在） 更新日 令和5年6月30日", "2022-10-01"),
        ("就業者数（日本標準産業分類 平成25年）", None),
        ("将来推計人口（平成30年推計）", None),
        ("人口（平成27年国勢調査を基準とする推計）", None),
        ("人口（平成12年市町村境域に組替え）", None),
        ("昭和56年以前に建てられた住宅", None),
        ("転入者数（令和3年4月～6月）", "2021"),
        ("転入者数（令和3年4月から6月まで）", "2021"),
        ("転入者数（令和3年10月～3月）", None),
        ("Population, 2020 (released June 2023)", "2020"),
        ("Last updated: March 5, 2021", None),
        ("GDP in constant 2015 US$", None),
        ("Index, base year 2015", None),
        ("Employment by industry (SIC 2007)", None),
        ("Towns with 2000 or more residents", None),
        ("Population since 1990", None),
        ("Wage tax, FYTD 2015", "FY2015"),
    ],
)
def test_only_the_date_of_the_figures_is_taken_from_a_title(title, period):
    assert cells(sheet(f"{title};地区|男|女;{WARDS}"))["B3"].period == period
