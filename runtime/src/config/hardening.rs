//! What `cargo heal harden` asks of the tests that it runs.

use healing_locator_engine::locator::Locator;
use serde::{Deserialize, Serialize};

use crate::files::read_text;

/// Holds [`Task::SURVEY`], or the path of a file of [`Former`]s.
pub const HARDEN_VAR: &str = "HEAL_HARDEN";

/// Healing is off during either.
#[derive(Clone, Debug)]
pub enum Task {
    /// Log each lookup, and the screen of each fragile one.
    Survey,
    /// Hold each rewritten locator against its former self.
    Compare(Vec<Former>),
}

impl Task {
    pub const SURVEY: &str = "survey";

    pub(super) fn read(value: &str) -> Result<Self, String> {
        if value == Self::SURVEY {
            return Ok(Self::Survey);
        }
        let formers = read_text(value.as_ref()).ok().and_then(|text| serde_json::from_str(&text).ok());
        formers.map(Self::Compare).ok_or_else(|| format!("{HARDEN_VAR} is for `cargo heal harden` alone; unset it"))
    }
}

/// What a function's locator was before it was rewritten. Both have the same [holes](Self::HOLE).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Former {
    pub function: String,
    pub old: Locator,
    pub new: Locator,
}

impl Former {
    /// Stands for a value that is only known at run time.
    pub const HOLE: &str = "\0";

    /// The old locator with the values that `given` has, if that is the new one.
    pub fn of(&self, given: &Locator) -> Option<Locator> {
        let (mut new, mut old) = (self.new.value.split(Self::HOLE).peekable(), self.old.value.split(Self::HOLE));
        let mut rest = given.value.strip_prefix(new.next()?).filter(|_| given.kind == self.new.kind)?;
        let mut value = old.next()?.to_owned();
        while let Some(piece) = new.next() {
            let filling;
            (filling, rest) =
                if new.peek().is_some() { rest.split_once(piece)? } else { (rest.strip_suffix(piece)?, "") };
            value.extend([filling, old.next()?]);
        }
        rest.is_empty().then(|| Locator::new(self.old.kind, value))
    }
}

#[test]
fn a_former_locator_takes_the_values_of_this_run() {
    let xpath = |value: &str| Locator::new(healing_locator_engine::locator::Kind::XPath, value);
    let former = |old, new| Former { function: String::new(), old: xpath(old), new: xpath(new) };
    let built = former("//tr[td='\0']/td[3]/\0", "//tr[td='\0']//\0[@id]");
    assert_eq!(built.of(&xpath("//tr[td='Ann']//a[@id]")), Some(xpath("//tr[td='Ann']/td[3]/a")));
    assert_eq!(built.of(&xpath("//tr[td='Ann']//a")), None);
    assert_eq!(former("//a[2]", "//b").of(&xpath("//b")), Some(xpath("//a[2]")));
    assert_eq!(former("//a[2]", "//b").of(&xpath("//b/i")), None);
}
