import re
from base64 import b64encode
from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from PIL import Image

from daxlab.errors import InputError
from daxlab.materials import load_picture

SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
SQUARE = '<rect width="5" height="5"/>'


def embedded_png():
    file = BytesIO()
    Image.linear_gradient("L").save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


INKSCAPE = f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!-- Created with Inkscape -->
<svg {SPACES} xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
  xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"
  xmlns:dc="http://purl.org/dc/elements/1.1/"
  width="40mm" height="40mm" viewBox="0 0 40 40" sodipodi:docname="hammer.svg">
  <title>hammer</title><sodipodi:namedview id="base"/><metadata><dc:title>hammer</dc:title></metadata>
  <defs><linearGradient id="hammer-stops"><stop style="stop-color:#f00" offset="0"/>
    <stop style="stop-color:#00f" offset="1"/></linearGradient>
    <linearGradient id="hammer-paint" xlink:href="#hammer-stops"/></defs>
  <g inkscape:label="hammer" inkscape:groupmode="layer" transform="rotate(10)">
    <circle id="hammer-head" cx="15" cy="12" r="8" style="fill:url(#hammer-paint);stroke:#000"/>
    <use xlink:href="#hammer-head" x="15"/>
    <text xml:space="preserve" x="5" y="32" style="font-size:8px">A  <tspan fill="red">é</tspan> &amp;</text>
  </g></svg>"""
ILLUSTRATOR = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"><!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" xmlns:xlink="http://www.w3.org/1999/xlink"
  id="hammer" data-name="hammer"
  x="0px" y="0px" viewBox="0 0 40 40" style="enable-background:new 0 0 40 40;" xml:space="preserve">
<style type="text/css"><![CDATA[ /* hammer */ .hammer-1,g>.st1{fill:#face00;clip-path:url("#SVGID_1_");}
  #hammer-handle{stroke:#abc;stroke-width:2.5} ]]></style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1">
<i:pgfRef xlink:href="#pgf"/></foreignObject>
<g i:extraneous="self"><clipPath id="SVGID_1_"><circle cx="20" cy="20" r="15"/></clipPath>
<rect class="hammer-1" width="40" height="18"/>
<rect id="hammer-handle" class="st1" y="22" width="40" height="18"/>
</g></switch><i:pgf id="pgf">hammer</i:pgf></svg>"""
FIGMA = f"""<svg width="40" height="40" viewBox="0 0 40 40" fill="none" {SPACES}>
<g id="Big hammer" filter="url(#filter0_d)">
<rect x="5" y="5" width="25" height="25" fill="url(#pattern0)"/></g>
<mask id="mask0" style="mask-type:alpha"><circle cx="30" cy="30" r="8" fill="#D9D9D9"/></mask>
<g mask="url(#mask0)"><path d="M20 20H40V32H20Z" fill="#0A5"/></g>
<defs><filter id="filter0_d"><feOffset dy="4" result="effect1"/><feGaussianBlur stdDeviation="2"/>
<feBlend in="SourceGraphic"/></filter><pattern id="pattern0" patternContentUnits="objectBoundingBox" width="1"
height="1"><use xlink:href="#image0" transform="scale(0.0039)"/></pattern>
<image id="image0" data-name="hammer.png" width="256" height="256"
xlink:href="{embedded_png()}"/></defs></svg>"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "a.svg").write_text(text, encoding="utf-8")
        return load_picture(tmp_path / "a.svg").content.decode()

    return load


def drawing(inside, attributes='viewBox="0 0 9 9"'):
    return f"<svg {SPACES} {attributes}>{inside}</svg>"


def test_editors_files_look_the_same_in_a_browser_and_lose_their_names(load, new_page):
    page = new_page()

    def pixels(svg):
        page.set_content(
            f'<img width="200" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
        )
        return Image.open(BytesIO(page.locator("img").screenshot())).convert("RGB")

    for original in INKSCAPE, ILLUSTRATOR, FIGMA:
        cleaned = load(original)
        assert not re.search("hammer|inkscape|adobe", cleaned, re.I)
        assert load(cleaned) == cleaned
        before = pixels(original)
        assert len(before.getcolors(40_000)) > 20
        assert pixels(cleaned).tobytes() == before.tobytes()


@pytest.mark.parametrize(
    "active",
    [
        "<script>unwanted()</script>",
        '<h:script xmlns:h="http://www.w3.org/1999/xhtml">unwanted()</h:script>',
        '<g onload="unwanted()" ONCLICK="unwanted()"/>',
        '<a xlink:href="javascript:unwanted()"><circle r="1"/></a>',
        '<a><set attributeName="href" to="javascript:unwanted()"/></a>',
        '<foreignObject><iframe src="https://unwanted.invalid"/></foreignObject>',
        '<image href="https://unwanted.invalid/a.png"/>',
        '<use href="https://unwanted.invalid/a.svg#a"/>',
        '<filter><feImage href="//unwanted.invalid/a.png"/></filter>',
        '<g fill="URL( https://unwanted.invalid/a.svg#a )"/>',
        "<g style=\"mask:image-set('https://unwanted.invalid/a.png' 1x)\"/>",
        '<g xml:base="https://unwanted.invalid/"/>',
        '<style>@import "https://unwanted.invalid/a;b.css";</style>',
        "<style>@font-face{src:url('https://unwanted.invalid/a.woff')}</style>",
        "<style>g{fill:url(https://unwanted.invalid/a</style>",
        '<?xml-stylesheet href="https://unwanted.invalid/a.css"?>',
    ],
)
def test_what_runs_or_fetches_is_dropped_and_the_drawing_stays(load, active):
    cleaned = load(drawing(active + SQUARE))
    assert "unwanted" not in cleaned
    assert "<rect" in cleaned


@pytest.mark.parametrize("css", [r"g{fill:u\72l(a.svg)}", r"@\69mport 'a.css';", "g{fill:ur/**/l(a.svg)}"])
def test_disguised_css_does_not_join_up(load, css):
    assert not re.search(r"\\|url\(|@import", load(drawing(f"<style>{css}</style>{SQUARE}")))


@pytest.mark.parametrize(
    ("attributes", "frame", "width"),
    [
        ('width="30" height="20px"', "0 0 30 20", "30"),
        ('width="1in" height="36pt"', "0 0 96 48", "1in"),
        ('viewBox="-5,-5,30,20" width="100%" height="100%"', "-5,-5,30,20", "30"),
    ],
)
def test_a_drawing_has_both_a_frame_and_a_size(load, attributes, frame, width):
    root = fromstring(load(drawing(SQUARE, attributes)))
    assert (root.get("viewBox"), root.get("width")) == (frame, width)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid SVG"),
        (drawing("\n<g>"), "not valid SVG.*line 2"),
        ("<html/>", "not SVG"),
        (drawing("<script/>"), "draws nothing"),
        (drawing(SQUARE, ""), "Give it a viewBox"),
        (drawing(SQUARE + '<image href="photos/hammer.png"/>'), "links to 'photos/hammer.png'. Embed"),
        (drawing(SQUARE + '<image href="data:image/svg+xml,a"/>'), "Embed that picture as PNG"),
        (drawing('<image href="data:image/png;base64,A"/>'), "damaged"),
        (drawing("<g>" * 5000 + SQUARE + "</g>" * 5000), "100 levels"),
        (drawing("<g/>" * 100_001), "100,000 elements"),
        ('<!DOCTYPE svg [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>' + drawing("&b;"), "entity 'b'"),
        ('<!DOCTYPE svg [<!ENTITY a SYSTEM "notes.txt">]>' + drawing("&a;"), "entity 'a'"),
        (f'<!DOCTYPE svg [<!ENTITY a "{"a" * 9999}">]>' + drawing("&a;" * 9999), "entity 'a'"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_drawing_is_refused_by_name(load, text, message):
    with pytest.raises(InputError, match=rf"a\.svg .*{message}"):
        load(text)
