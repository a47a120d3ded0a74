//! A lookup in the source, as the macro describes it.

use healing_locator_engine::{
    decision::Profile,
    intent::{Action, Intent},
};

use crate::{
    config::Blanker,
    log::{Position, SiteInfo},
    spelling,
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
    /// The method's name in the source.
    pub name: &'static str,
    /// Whether the call polls until its time is up.
    pub waits: bool,
    /// The spelling and text of a locator that the call spells out.
    pub literal: Option<(&'static str, &'static str)>,
    /// The `format!` string of a built locator.
    pub template: Option<&'static str>,
    pub evident: bool,
    /// Why it never heals, and keeps no baseline.
    pub why_not: Option<&'static str>,
    /// Whether the source shows that the code goes on after a miss.
    pub optional: bool,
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

/// What a lookup does with its locator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Find,
    FindAll,
    Form,
    Select,
    Set,
    Submit,
    /// A query that says whether it finds anything.
    Exists,
    /// A query that waits until it finds nothing.
    Gone,
}

impl Method {
    /// Whether it only says if there is such an element.
    pub(crate) fn only_checks(self) -> bool {
        matches!(self, Self::Exists | Self::Gone)
    }

    /// The same question, without waiting for the element to go.
    pub(crate) fn at_once(self) -> Self {
        if self == Self::Gone { Self::Exists } else { self }
    }

    /// Whether it acts on the element itself instead of returning it.
    pub(crate) fn acts(self) -> bool {
        matches!(self, Self::Select | Self::Set | Self::Submit)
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

    pub(crate) fn heals(&self) -> bool {
        self.why_not.is_none()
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
            method: self.name.into(),
            literal: self.literal.and_then(|(spelled, text)| Some(blanker.locator(&spelling::locator(spelled, text)?))),
            evident: self.evident,
            heals: self.heals(),
            optional: self.optional,
            why_not: self.why_not.map(Into::into),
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
