//! What a screenshot of a native screen must not show.

use healing_locator_engine::screen::{Flags, Node, Platform, Rect, Screen};

use crate::{
    config::{Blanker, Values},
    page::picture::{Area, Covers, View},
};

const FAR: f64 = 1e6;

/// `screen` is not yet blanked.
pub(in crate::page) fn covers(screen: &Screen, blanker: &Blanker, values: &Values) -> Covers {
    // A field's contents are never read, so each may have some. A keyboard suggests what was typed.
    let is_secret = |node: &&Node| {
        node.flags.has(Flags::EDITABLE)
            || node.tag == "XCUIElementTypeKeyboard"
            || node.attr("name") == Some("SystemInputAssistantView")
            || [&node.name, &node.text].iter().any(|text| blanker.finds_secret_in(text, values))
    };
    let mut areas: Vec<_> = screen.nodes().iter().filter(is_secret).map(|node| area(node.rect)).collect();
    if screen.info.platform == Platform::Ios {
        return Covers { view: View::Points(screen.info.viewport.0.into()), areas };
    }
    // Android's page source is of one window, and says nothing of what shows around a dialog.
    let window = screen.nodes().iter().skip(1).map(|node| node.rect).find(|rect| rect.width > 0 && rect.height > 0);
    let [left, top, right, bottom] = area(window.unwrap_or_default());
    areas.extend([[-FAR, -FAR, left, FAR], [-FAR, -FAR, FAR, top], [right, -FAR, FAR, FAR], [-FAR, bottom, FAR, FAR]]);
    Covers { view: View::Pixels, areas }
}

fn area(rect: Rect) -> Area {
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(f64::from);
    [x, y, x + width, y + height]
}

#[cfg(test)]
mod tests {
    use healing_locator_engine::readers::appium::read;

    use super::*;

    #[test]
    fn fields_tokens_and_what_lies_outside_the_window_are_covered() {
        let source = r#"<hierarchy width="400" height="800"><android.widget.FrameLayout bounds="[0,100][400,500]">
            <android.widget.TextView text="Your key" bounds="[0,100][400,150]"/>
            <android.widget.TextView text="glpat-abcdefghijklmnopqrst" bounds="[0,200][400,250]"/>
            <android.widget.EditText text="typed" bounds="[0,300][400,350]"/>
            </android.widget.FrameLayout></hierarchy>"#;
        let Covers { areas, .. } = covers(&read(source).unwrap(), &Blanker::default(), &Values::default());
        let is_covered =
            |y| areas.iter().any(|area| (area[0]..area[2]).contains(&9.0) && (area[1]..area[3]).contains(&y));
        assert_eq!([50.0, 120.0, 220.0, 320.0, 420.0, 520.0].map(is_covered), [true, false, true, true, false, true]);
    }
}
