//! The few kinds of element that the matcher tells apart.

use crate::screen::{Flags, Node};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A button, link, tab or menu item.
    Press,
    /// A checkbox, radio button or switch.
    Toggle,
    /// Takes typed text.
    Field,
    /// A list to choose from.
    Choice,
    /// A slider, or a file or colour picker.
    Picker,
    Heading,
    Text,
    Image,
    #[default]
    Container,
}

impl Kind {
    /// The node's kind, and whether only the pointing hand makes it a control.
    #[inline]
    pub fn of(node: &Node, is_leaf: bool, has_icon: bool) -> (Self, bool) {
        // Byte patterns compile to jumps, where string patterns are calls in a debug build.
        let kind = match node.role.as_bytes() {
            b"option" if node.tag == "option" => Self::Text,
            b"checkbox" | b"radio" | b"switch" => Self::Toggle,
            b"textbox" | b"searchbox" | b"spinbutton" => Self::Field,
            _ if node.flags.has(Flags::EDITABLE) => Self::Field,
            b"combobox" | b"listbox" => Self::Choice,
            b"slider" => Self::Picker,
            b"button" | b"link" | b"tab" | b"option" | b"treeitem" => Self::Press,
            b"menuitem" | b"menuitemcheckbox" | b"menuitemradio" => Self::Press,
            b"heading" => Self::Heading,
            b"img" | b"image" => Self::Image,
            _ => match node.tag.as_bytes() {
                b"a" | b"button" | b"summary" => Self::Press,
                b"input" => Self::Picker,
                b"label" => Self::Text,
                b"img" | b"svg" | b"canvas" | b"video" => Self::Image,
                _ if node.flags.has(Flags::POINTER) => return (Self::Press, true),
                _ if !node.text.is_empty() || (is_leaf && !node.name.is_empty()) => Self::Text,
                _ if has_icon && is_leaf => Self::Image,
                _ => Self::Container,
            },
        };
        (kind, false)
    }

    #[inline(always)]
    pub fn is_control(self) -> bool {
        matches!(self, Self::Press | Self::Toggle | Self::Field | Self::Choice | Self::Picker)
    }

    /// Whether it holds a value that a user gives.
    pub fn is_input(self) -> bool {
        matches!(self, Self::Toggle | Self::Field | Self::Choice | Self::Picker)
    }

    /// How far apart two kinds are, from 0 to 1; `None` where one cannot do the other's job.
    pub fn distance(self, other: Self) -> Option<f32> {
        use Kind::{Choice, Container, Field, Heading, Image, Picker, Press, Text, Toggle};
        match (self, other) {
            _ if self as u8 == other as u8 => Some(0.0),
            (Heading, Text) | (Text, Heading) => Some(0.3),
            (Field | Choice | Picker, Field | Choice | Picker) => Some(0.6),
            (Press, Toggle | Choice | Picker) | (Toggle | Choice | Picker, Press) => Some(0.8),
            (Container, Text | Heading | Image) | (Text | Heading | Image, Container) => Some(0.6),
            (Press | Heading | Text | Image | Container, Press | Heading | Text | Image | Container) => Some(1.0),
            _ => None,
        }
    }
}
