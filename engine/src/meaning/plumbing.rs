//! *Plumbing* names, styles or wires up an element, and says nothing about what it shows or how it is.

use super::{is_among, words};
use crate::{generated::chosen_part, screen::TEST_ID_ATTRS};

/// First words of utility classes, as in `px-4`.
const UTILITIES: &str = "absolute align bg block border bottom clearfix col cursor d divide duration ease fixed flex \
    float font fs fw g gap grid grow h inline inset items justify leading left m max mb me min ml mr ms mt mx my ng \
    offset opacity outline overflow p pb pe pl pr ps pt pull px py relative right ring rounded self shadow shrink size \
    space sr sticky text top tracking transform transition truncate underline uppercase w whitespace z";
/// What else those classes say of place and size.
const LAYOUT: &str = "around auto base between bold bordered center centered cols condensed end fluid full horizontal \
    justified large lg md medium middle mini none normal nowrap only pointer responsive reverse semibold sm small \
    stacked start striped unstyled vertical wide xl xs xxl";
/// Words that only say how an element looks, as in `btn-danger`.
const LOOKS: &str = "amber black blue danger dark default emerald flat gray green grey indigo info light muted orange \
    primary purple red secondary slate success teal warning white yellow zinc";
/// First words of the classes that a library of components keeps for itself.
const FRAMEWORKS: &str = "ant bp chakra mantine mat mdc mdl mui pf uk";
/// Words for the kinds of thing that pages are built from.
const COMPONENTS: &str = "accordion action actions addon alert area badge banner bar body box brand breadcrumb btn \
    button card cell check checkbox chip column component container content control controls custom dialog dropdown element feedback field \
    footer form group header heading hint icon inner input item items js label layout link list main media menu \
    message modal msg nav navbar note notice notification outer output page pagination pane panel pill pills popover \
    radio result root row section select sidebar snackbar span status switch tab table tabs tag thumbnail tile title \
    toast toggle toggler toolbar tooltip ui value well widget wrap wrapper";
/// First words of data attributes that connect an element to a framework's scripts.
const WIRING: &str = "action ajax bind bs component confirm controller dismiss emotion headlessui hx method mdb ng \
    orientation phx placement radix reflex remote side slot target toggle turbo turbolinks wire";
/// Attributes that connect an element to scripts, labels or assistive tools.
const WIRING_ATTRS: &str = "aria-controls aria-describedby aria-haspopup aria-labelledby aria-live aria-modal aria-owns \
    autocomplete for form formcontrolname ng-click ng-model onclick role routerlink tabindex ui-sref v-model wire:click \
    wire:model";
/// Attributes that name an element, or where it leads.
const NAMING_ATTRS: &str = "action class href id name resource-id src";
/// Attributes whose values people read.
const WORDED_ATTRS: &str = "alt aria-label content-desc hint label placeholder text title";

fn is_short_or_number(word: &str) -> bool {
    word.len() <= 1 || word.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a class is layout, a look, or a CSS framework's own. One that is also a state is the caller's to tell.
pub(crate) fn is_styling(class: &str) -> bool {
    let words = words(class);
    let is_kind = |word: &String| is_among(UTILITIES, word) || is_among(COMPONENTS, word);
    let is_style =
        |word: &String| is_kind(word) || is_among(LAYOUT, word) || is_among(LOOKS, word) || is_short_or_number(word);
    let is_framework = |first: &String| is_among(FRAMEWORKS, first.trim_end_matches(|c: char| c.is_ascii_digit()));
    class.contains([':', '[', '/'])
        || (words.len() > 1 && (is_framework(&words[0]) || (words[0].len() <= 2 && is_among(UTILITIES, &words[0]))))
        || (words.iter().any(is_kind) && words.iter().all(is_style))
}

/// Whether a class gives a colour or a weight, which may mark one of several.
pub(crate) fn is_look(class: &str) -> bool {
    !class.contains(':')
        && words(class).iter().any(|word| is_among(LOOKS, word) || is_among("bold opacity semibold underline", word))
}

pub(super) fn is_component(word: &str) -> bool {
    is_among(COMPONENTS, word)
}

/// Whether a class is likely to go with the next change of style, unlike one that names a component.
pub(crate) fn only_styles(class: &str) -> bool {
    let words = words(class);
    let is_look = |word: &String| is_among(LOOKS, word) || is_among("large lg md nowrap sm small xl xs", word);
    class.contains([':', '[', '/', '!', '.'])
        || class.starts_with('-')
        || words.first().is_some_and(|first| is_among(UTILITIES, first))
        || words.iter().any(is_look)
}

/// The words of a name that may say which element it is.
pub(crate) fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(chosen_part(name));
    words.iter_mut().for_each(|word| word.truncate(word.trim_end_matches(|c: char| c.is_ascii_digit()).len()));
    words.retain(|word| !is_among(COMPONENTS, word) && !is_short_or_number(word));
    words
}

/// Whether a name is only a kind of thing and a number, such as `input-17`.
pub(crate) fn is_counted(name: &str) -> bool {
    name.rsplit_once(['-', '_'])
        .is_some_and(|(kind, number)| number.parse::<u32>().is_ok() && kind.split(['-', '_']).all(is_component))
}

pub(crate) fn is_naming_attr(name: &str) -> bool {
    // A grid says which row and column a cell is in with attributes of its own, such as `col-id`.
    let names_a_place = !name.starts_with("data-") && (name.ends_with("-id") || name.ends_with("-index"));
    names_a_place || is_among(NAMING_ATTRS, name) || is_wiring(name) || TEST_ID_ATTRS.contains(&name)
}

/// Whether an attribute only lays out a table or a picture.
pub(crate) fn is_layout_attr(name: &str) -> bool {
    is_among("align cols colspan height rows rowspan size valign width", name)
}

pub(crate) fn is_wiring(name: &str) -> bool {
    is_among(WIRING_ATTRS, name)
        || name
            .strip_prefix("data-")
            .is_some_and(|rest| rest.ends_with("-target") || is_among(WIRING, rest.split('-').next().unwrap_or(rest)))
}

pub(crate) fn is_worded_attr(name: &str) -> bool {
    is_among(WORDED_ATTRS, name)
}
