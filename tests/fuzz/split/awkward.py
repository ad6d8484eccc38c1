"""Names that Java, Rust, a disk or the generated code has a use of its own for.

Names in one group are likely to be confused with each other, so they are drawn together.
"""

from __future__ import annotations

from random import Random

_LONG = "СостояниеОбработкиЗаказаПокупателяВИнтернетМагазине"

TYPES = [
    "Item ITEM item Item_2",
    "Shop shop Cart cart ShopImpl ShopImplTests ShopImpl_Globals ShopLibrary",
    "AB a_b ABImpl Main MainImpl main",
    "Kind OfRecord Signature Ordered Descriptor Shape Type Struct Fun",
    "ANY INT STRING TYPE INSTANCE name kind key element value other that order",
    "String Object Long Record Override Runnable Math Objects Class Void",
    "Str Values Casts Text Console RefList MochiMap Panic Program Host Sharing",
    "class class_ Class_ record_ enum java dev static yield",
    "Self Vec Box Any List Map Ref Site Clone std rt crate",
    f"{_LONG} {_LONG}1 {_LONG.upper()} Café Cafè 名前",
    f"{'Long' * 25} {'Long' * 25}er {'Long' * 70}",
    "FunIntToInt ResultItemString ItemRecord",
]
VALUES = [
    "class class_ Class static new this super long java dev org",
    "run main toString hashCode wait notify getClass clone equals",
    "top_level top_level_2 mochiInitialize mochiLoad closure subject items at end unused",
    "fn impl mut ref self_ crate move loop std rt drop line",
    "total TOTAL Total total_2 __total",
    "Item Shop ShopImpl MainImpl Str Values Console TYPE INSTANCE",
    f"größe 名前 é {_LONG.lower()} {'long' * 80}",
    "value values other that order position name kind key function arguments",
]
PLACES = [
    "a-b a_b A_b a_b/item a-b/Item a_b_2",
    "shop shop/cart shop/Shop shop/ShopImpl shop/item/deep shop/Cart Shop",
    "class class_ Class_ java java/lang string object",
    "std lib bin structural mod self program compiled main/main",
    "2024 v1.2 données données/é a$b -",
    f"{_LONG} {_LONG.lower()} {'long' * 50}",
    "geo/util net/util util geo",
]


def some(groups: list[str], random: Random, count: int) -> list[str]:
    """All the names of that many groups, in any order."""
    names = list(dict.fromkeys(" ".join(random.sample(groups, count)).split()))
    random.shuffle(names)
    return names
