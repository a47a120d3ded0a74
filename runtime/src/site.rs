//! A lookup in the source, as the macro describes it.

use healing_locator_engine::{
    decision::Profile,
    intent::{Action, Intent},
    locator::{Kind, Locator},
};

use crate::{
    config::Blanker,
    log::{Position, SiteInfo},
};

/// What the macro read from one lookup and the attribute over it.
#[derive(Debug)]
pub struct Site {
    pub package: Package,
    pub module: &'static str,
    /// With its `impl` block's type, where the attribute could see that.
    pub function: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
    pub method: Method,
    pub literal: Option<(Kind, &'static str)>,
    /// The `format!` string of a built locator.
    pub template: Option<&'static str>,
    pub evident: bool,
    pub heals: bool,
    pub action: Action,
    pub names: &'static [&'static str],
    pub profile: Option<Profile>,
    pub context: Option<&'static str>,
    pub intent: Option<&'static str>,
    pub retry: bool,
    pub lists: bool,
}

/// The package that annotated code was compiled in.
#[derive(Clone, Copy, Debug)]
pub struct Package {
    pub name: &'static str,
    pub dir: &'static str,
}

/// fantoccini's lookups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Find,
    FindAll,
    Form,
    ForElement,
    SelectBy,
    Set,
    SubmitWith,
}

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::Find => "find",
            Self::FindAll => "find_all",
            Self::Form => "form",
            Self::ForElement => "for_element",
            Self::SelectBy => "select_by",
            Self::Set => "set",
            Self::SubmitWith => "submit_with",
        }
    }

    /// Whether it acts on the element itself instead of returning it.
    pub(crate) fn acts(self) -> bool {
        matches!(self, Self::SelectBy | Self::Set | Self::SubmitWith)
    }
}

/// A site's entry in the binary's inventory.
#[derive(Debug)]
pub struct Registered(pub &'static Site);

inventory::collect!(Registered);

impl Site {
    /// Every site that is linked into this binary.
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Registered>.into_iter().map(|registered| registered.0)
    }

    pub(crate) fn path(&self) -> String {
        format!("{}::{}", self.module, self.function)
    }

    pub(crate) fn position(&self) -> Position {
        Position { file: self.file.replace('\\', "/"), line: self.line, column: self.column }
    }

    pub(crate) fn info(&self, blanker: &Blanker) -> SiteInfo {
        SiteInfo {
            position: self.position(),
            package: self.package.name.into(),
            function: self.path(),
            method: self.method.name().into(),
            literal: self.literal.map(|(kind, value)| blanker.locator(&Locator::new(kind, value))),
            evident: self.evident,
            heals: self.heals,
        }
    }

    pub(crate) fn intent(&self) -> Intent {
        Intent {
            action: self.action,
            names: self.names.iter().map(|&name| name.into()).collect(),
            context: self.context.map(Into::into),
            purpose: self.intent.map(Into::into),
        }
    }
}
