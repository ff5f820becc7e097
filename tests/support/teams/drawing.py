"""Cards in Microsoft's own renderer, in Chromium."""

import shutil

import pytest
from playwright.async_api import async_playwright

from tests.support import ROOT

NODE_MODULES = ROOT / ".tools" / "teams-node" / "node_modules"
RENDERER = NODE_MODULES / "adaptivecards" / "dist"
can_draw = pytest.mark.skipif(
    not (RENDERER.exists() and shutil.which("chromium")), reason="needs chromium, and npm's adaptivecards: see .ci/run"
)

_DRAW = """cards => cards.flatMap(json => {
    const card = new AdaptiveCards.AdaptiveCard();
    card.hostConfig = new AdaptiveCards.HostConfig({
        fontFamily: "sans-serif",
        fontSizes: {small: 12, default: 14, medium: 16, large: 18, extraLarge: 24},
        actions: {maxActions: 6, actionAlignment: "left"},
    });
    const context = new AdaptiveCards.SerializationContext(AdaptiveCards.Versions.v1_5);
    card.parse(json, context);
    const drawn = card.render();
    drawn.style.cssText += "; border: 1px solid #ccc; margin: 8px; width: 580px; box-sizing: border-box";
    document.body.append(drawn);
    const parsing = Array.from({length: context.eventCount}, (_, number) => context.getEventAt(number).message);
    const links = [...drawn.querySelectorAll("a, img, script")].map(element => element.outerHTML);
    return [...parsing, ...card.validateProperties().validationEvents.map(event => event.message), ...links];
})"""


async def faults_in_drawing(cards, screenshot=None):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1900, "height": 400})
        await page.set_content('<body style="display: flex; flex-wrap: wrap; align-items: start"></body>')
        await page.add_style_tag(path=RENDERER / "adaptivecards.css")
        await page.add_script_tag(path=RENDERER / "adaptivecards.min.js")
        faults = await page.evaluate(_DRAW, cards)
        if screenshot:
            await page.screenshot(path=screenshot, full_page=True)
        await browser.close()
    return faults
