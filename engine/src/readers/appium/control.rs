//! One native control as a node.

use super::xml::Element;
use crate::screen::{COLLAPSED_ATTR, Flags, Generation, Node, Rect};

pub(super) const IOS_PREFIX: &str = "XCUIElementType";
const LONGEST_VALUE: usize = 200;
/// The attributes that are kept of every control. `value` is not, since it may hold what was typed.
const KEPT: [&str; 8] = ["resource-id", "id", "content-desc", "name", "label", "text", "hint", "placeholderValue"];

/// Roles by how a class name ends. The first that fits counts.
const ROLES: [(&str, &str); 13] = [
    ("textbox", "EditText AutoCompleteTextView SearchAutoComplete TextField InputField TypeTextView"),
    ("searchbox", "SearchField"),
    ("radio", "RadioButton"),
    ("checkbox", "CheckBox CheckedTextView"),
    ("switch", "Switch SwitchCompat SwitchMaterial ToggleButton Toggle"),
    ("button", "Button Chip"),
    ("link", "Link"),
    ("combobox", "Spinner Picker PickerWheel"),
    ("slider", "SeekBar RatingBar Slider"),
    ("img", "ImageView Image"),
    ("list", "RecyclerView ListView GridView Table CollectionView"),
    ("toolbar", "Toolbar NavigationBar"),
    ("dialog", "Alert alert Sheet Dialog Popover AlertDialogLayout"),
];
/// The ids that Android's own dialog and bottom sheet layouts have at their roots.
const LAYER_IDS: [&str; 2] = [":id/parentPanel", ":id/design_bottom_sheet"];
/// How the ids of Android's app bars end. Their class is reported as a plain `ViewGroup`.
const BAR_IDS: [&str; 4] = ["action_bar", "actionbar", "toolbar", "toolbar_layout"];

/// What an element takes from its parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    in_list: bool,
    in_bar: bool,
    in_field: bool,
}

/// The element's node, and the setting of its children.
pub(super) fn node(element: &Element<'_>, setting: Setting, generation: Generation) -> (Node, Setting) {
    let is = |key: &str, value: &str| element.attr(key).eq_ignore_ascii_case(value);
    // `uiautomator dump` calls every element `node`.
    let tag = Some(element.attr("class")).filter(|class| element.tag == "node" && !class.is_empty());
    let tag = tidy(tag.unwrap_or(element.tag));
    let role = match generation {
        Generation::Second if is_app_bar(element, &tag) => "toolbar",
        Generation::Second if is_read_only_text(element) => "",
        _ => role(element, &tag, setting),
    };
    let field = matches!(role, "textbox" | "searchbox");

    let mut attrs = attrs(element, field || setting.in_field, setting.in_field);
    if generation == Generation::Second {
        attrs.extend(states(element, role));
    }
    let first = |keys: &[&str]| {
        let value = keys.iter().find_map(|key| attrs.iter().find(|(name, _)| name == key));
        value.map(|(_, value)| value.clone()).unwrap_or_default()
    };
    let name = first(&["content-desc", "label", "text", "hint", "placeholderValue"]);
    let shows_label = matches!(role, "" | "heading" | "button" | "link") && !tag.ends_with("Other");
    let text = match () {
        () if field || tag.ends_with("Application") => String::new(),
        () if shows_label => first(&["text", "label"]),
        () => first(&["text"]),
    };
    let flags = [
        (is("displayed", "false") || is("visible", "false"), Flags::HIDDEN),
        (is("enabled", "false"), Flags::DISABLED),
        (field, Flags::EDITABLE),
        (role == "dialog", Flags::LAYER),
        (is("clickable", "true") && !field, Flags::POINTER),
    ];
    let flags = flags.iter().filter(|(set, _)| *set).fold(Flags::default(), |all, (_, flag)| all.with(*flag));
    let inner = Setting {
        in_list: role == "list",
        in_bar: role == "toolbar" || (setting.in_bar && role.is_empty()),
        in_field: setting.in_field || field,
    };
    (
        Node {
            omits: String::new(),
            position: element.position,
            tag,
            role: role.into(),
            name,
            text,
            attrs,
            rect: rect(element),
            flags,
        },
        inner,
    )
}

/// A search bar has such an id too, but is itself tapped.
fn is_app_bar(element: &Element<'_>, tag: &str) -> bool {
    let id = element.attr("resource-id").to_ascii_lowercase();
    (tag.ends_with("ViewGroup") || tag.ends_with("Layout"))
        && BAR_IDS.iter().any(|ending| id.ends_with(ending))
        && element.attr("clickable") != "true"
}

/// iOS shows a footnote with a link in a text view, and does not say whether one takes input. A footnote has its
/// words as its label and no value. So has an empty field, but that is taller than a line and briefly labelled.
fn is_read_only_text(element: &Element<'_>) -> bool {
    const ONE_LINE: i32 = 24;
    if element.tag != "XCUIElementTypeTextView" {
        return false;
    }
    let (label, value) = (element.attr("label"), element.attr("value"));
    let is_sentence = label.split_whitespace().nth(3).is_some() || (1..=ONE_LINE).contains(&rect(element).height);
    let says_so = ["StaticText", "Link"].iter().any(|known| element.attr("traits").contains(known));
    says_so || (!label.is_empty() && value.is_empty() && element.attr("placeholderValue").is_empty() && is_sentence)
}

/// The states that a locator can ask for, and whether it scrolls. The value of a switch or slider is chosen, not typed.
fn states(element: &Element<'_>, role: &str) -> impl Iterator<Item = (String, String)> {
    let checkable = element.attr("checkable") == "true";
    let kept = [
        ("checked", checkable),
        ("selected", element.attr("selected") == "true"),
        ("value", matches!(role, "switch" | "checkbox" | "radio" | "slider")),
    ];
    let states = kept.map(|(key, is_kept)| (key, if is_kept { tidy(element.attr(key)) } else { String::new() }));
    let scrolls = element.attr("scrollable") == "true"
        || (element.tag.starts_with(IOS_PREFIX) && (role == "list" || element.tag.ends_with("ScrollView")));
    let states = states.into_iter().chain(scrolls.then(|| ("~scrolls", "true".into())));
    states.filter(|(_, value)| !value.is_empty()).map(|(key, value)| (key.to_owned(), value))
}

fn role(element: &Element<'_>, tag: &str, setting: Setting) -> &'static str {
    let is_set = |key: &str| element.attr(key).eq_ignore_ascii_case("true");
    let id = element.attr("resource-id");
    let by_class = ROLES.iter().find(|(_, endings)| endings.split(' ').any(|ending| tag.ends_with(ending)));
    let is_text = tag.ends_with("TextView") || tag.ends_with("StaticText");
    let titles = setting.in_bar || id.ends_with(":id/alertTitle") || element.attr("traits").contains("Header");
    match by_class {
        _ if is_set("password") || is_set("editable") => "textbox",
        _ if LAYER_IDS.iter().any(|layer| id.ends_with(layer)) => "dialog",
        Some(("img", _)) if is_set("clickable") => "button",
        Some((role, _)) => role,
        None if tag.ends_with("Cell") || (setting.in_list && !tag.starts_with(IOS_PREFIX)) => "listitem",
        None if is_set("checkable") => "checkbox",
        None if is_set("clickable") => "button",
        None if is_set("heading") || (is_text && titles) => "heading",
        None => "",
    }
}

/// The attributes that are kept, without anything that a user typed.
fn attrs(element: &Element<'_>, holds_input: bool, is_inner: bool) -> Vec<(String, String)> {
    let hinting = element.attr("showing-hint") == "true";
    let placeholders = [element.attr("hint"), element.attr("placeholderValue")];
    let contents = [if hinting { "" } else { element.attr("text") }, element.attr("value")];
    let typed = contents.into_iter().find(|text| holds_input && !text.is_empty() && !placeholders.contains(text));
    let (mut attrs, mut collapsed) = (Vec::new(), Vec::new());
    for key in KEPT {
        let raw = element.attr(key);
        let echoes = match key {
            "text" => holds_input,
            "content-desc" | "label" => typed.is_some_and(|typed| raw.contains(typed)),
            "name" => typed == Some(raw) || (is_inner && raw == element.attr("label")),
            _ => false,
        };
        let value = if echoes || (is_inner && key == "label") { String::new() } else { tidy(raw) };
        if !value.is_empty() {
            collapsed.extend((value != raw).then_some(key));
            attrs.push((key.to_owned(), value));
        }
    }
    if !collapsed.is_empty() {
        attrs.push((COLLAPSED_ATTR.into(), collapsed.join(" ")));
    }
    attrs
}

/// A value as nodes hold it: on one line, and cut if it is long.
fn tidy(value: &str) -> String {
    let words = value.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
    let mut text = words.take(LONGEST_VALUE).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., "…");
    }
    text
}

fn rect(element: &Element<'_>) -> Rect {
    const FARTHEST: f64 = 1e6;
    let number = |text: &str| text.trim().parse::<f64>().ok().map(|n| n.clamp(-FARTHEST, FARTHEST) as i32);
    let corners: Vec<_> = element.attr("bounds").split(['[', ']', ',']).filter_map(number).take(5).collect();
    if let [x, y, right, bottom] = corners[..] {
        return Rect { x, y, width: (right - x).max(0), height: (bottom - y).max(0) };
    }
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| number(element.attr(key)).unwrap_or(0));
    Rect { x, y, width: width.max(0), height: height.max(0) }
}
