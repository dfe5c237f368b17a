"""A small shop, and designs for it."""

PAGE = """<!doctype html><title>Kettles</title><meta name=viewport content="width=device-width">
<style>body { margin: 24px; font: 16px/1.5 sans-serif; color: #222; background: #fff }
.slot { overflow: hidden; white-space: nowrap } @media (width < 700px) { .slot { width: 130px } }
button { padding: 8px 16px; border: 0; background: #124; color: #fff; font: inherit }</style>
<nav><a href=/tea>Tea</a> <a href=/cups>Cups</a></nav><main id=kettle><h1>The quick kettle</h1>
<p class=about>It boils a cup in a minute.</p><p class=about>It keeps it warm for an hour.</p>
<p class=about>It is made of steel.</p><div class=slot><p class=price>Now only $49</p></div>
<button class=buy>Add to cart</button></main>"""
PATH = [".price", ".buy"]
LARGER = "@media (width >= 700px) { .price { font-size: 44px; font-weight: 700 } .buy { font-size: 26px } }"
CUT_ON_PHONES = ".price { font-size: 44px; font-weight: 700 }"
FADED = "nav, h1, .about { opacity: .04 }"
