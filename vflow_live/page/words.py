"""What labels, addresses and class names hint at. They only tip the balance: structure and style decide."""

import re
import unicodedata

COMMITS = re.compile(
    r"\b(sign ?up|register|join|get|start|try|buy|order|shop|book|subscribe|download|donate|apply|hire|add to|create|"
    r"upgrade|check ?out|request|install|reserve|send|notify|choose|"
    r"kaufen|warenkorb|bestellen|testen|starten|registrieren|buchen|acheter|panier|essa[iy]\w*|commencer|inscri\w+|"
    r"comprar?|carrito|cesta|carrinho|prueba|empezar|começar|reg[ií]str\w+|acquista|carrello|prova|inizia|"
    r"kopen|winkelwagen|köp|kup|koszyka|satın|sepete|купить|корзину|начать|попробовать)\b"
    r"|購入|カート|無料|登録|申し込|购买|购物车|免费|注册|立即|구매|장바구니|시작|가입|اشتر|السلة|ابدأ|سجل",
    re.I,
)
ASIDES = re.compile(
    r"\b(cancel|back|close|reset|delete|remove|share|print|export|filter|sort|previous|next|older|newer|skip|"
    r"wish ?list|coupon|voucher|promo|like|reply|copy|edit|settings|forgot|(read|load|show|view|see) (more|all)|"
    r"facebook|twitter|google|github|apple)\b|^(open |toggle )?menu$",
    re.I,
)
READS_ON = re.compile(
    r"\b(read (more|on)|(continue|keep) reading|(learn|find out|know) more|weiterlesen|mehr (lesen|erfahren)|"
    r"lire la suite|en savoir plus|leer más|saber más|(leia|saiba) mais|leggi (di più|tutto)|lees meer|читать далее)\b"
    r"|続きを読む|阅读更多|اقرأ المزيد",
    re.I,
)
DESTINATION = re.compile(r"sign-?_?up|register|trial|checkout|cart|buy|order|subscribe|download|donate|start", re.I)
PRIMARY = re.compile(r"primary|(?<![a-z])cta(?![a-z])|add-?_?to-?_?(cart|bag)|(?<![a-z])buy", re.I)
BUTTON = re.compile(r"btn|button", re.I)
SECONDARY = re.compile(r"secondary|outline(?!-(none|hidden|\d|offset))|ghost|danger", re.I)
CHOSEN = re.compile(r"(?<![a-z])(active|selected|current|checked)(?![a-z:])", re.I)
ENDPOINT = re.compile(r"(GET|POST|PUT|PATCH|DELETE)\s*/")
OFFER = re.compile(
    r"\d\s?%|\b(save|free|sale|discount|offer|deal|new|ends?|until|left|today|tonight|expires?|deadline|due|only|"
    r"gratis|gratuite?|kostenlos|angebot|offre|oferta|offerta|rabatt|скидка)\b|無料|免费|무료|مجان",
    re.I,
)
TOTAL = re.compile(
    r"\b(total\w*|totaal|gesamt\w*|summ[ae]|razem|toplam|итого)\b|合計|合计|总计|합계|الإجمالي|المجموع", re.I
)
FEATURED = re.compile(
    r"popul[aä]i?r|recomm?end|recommand|best (value|deal|choice|seller)|featured|beliebt|empfohlen|consigliat|"
    r"популярн|人気|おすすめ|推荐|热门|인기|추천|الأكثر",
    re.I,
)
SLIDES = re.compile(r"slider|slides?(?![\w-])|carousel|swiper|slick|splide|glide|flickity|embla|marquee|ticker", re.I)
OPENS_A_LIST = re.compile(r":$|\b(plus|includ\w+|everything|features)\b", re.I)
SEQUENCE = re.compile(r"step|timeline|breadcrumb|paginat|rank|chat|message|comment|wizard|progress|feed", re.I)
NUMBERED = re.compile(r"\W*(?:\w+ )?(\d{1,4})\b(?![.,]\d)")
DATED = re.compile(r"\bago\b|\d:\d\d|\b(19|20)\d\d\b|\d[./-]\d\d?[./-]\d")
_CURRENCY = re.compile(
    r"(?<![^\W\d])(USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|SAR|AED|kr|zł|Kč|Ft|lei|TL|Rs|Rp|руб)(?![^\W\d])"
    r"|[円元원]|ر\.س|د\.إ|ج\.م|ريال|درهم|تومان"
)


def _names_a_currency(words: str) -> bool:
    return any(unicodedata.category(letter) == "Sc" for letter in words) or bool(_CURRENCY.search(words))


def is_currency(words: str) -> bool:
    return len(words) <= 5 and _names_a_currency(words) and not is_price(words)


def is_price(words: str) -> bool:
    return len(words) <= 48 and any(map(str.isdigit, words)) and _names_a_currency(words)


def letters(words: str) -> int:
    return sum(map(str.isalpha, words))
