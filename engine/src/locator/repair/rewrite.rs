//! Writes a locator's last step, or all of it, anew, and carries over what the old one asserts.

use super::{
    Target, Use,
    survey::{is_guard, used_paths, way},
};
use crate::{
    intent::ElementKind,
    locator::{
        Kind, Locator, Operator, Test,
        avoid::Avoid,
        axes::ROOT,
        fragility::is_rooted,
        selector, stable,
        syntax::{Axis, Condition, Path, Rule, Step, parse},
        write::{Order, write},
    },
    meaning,
    screen::{NodeId, Platform, Scope},
};

/// New locators, first those that keep the way to the last step of `base`.
///
/// `base` is the old locator, mended as far as it could be.
pub(super) fn candidates(usage: &Use<'_>, base: &Locator, avoid: &Avoid<'_>) -> Vec<Locator> {
    let paths = parse(base).unwrap_or_default();
    let mut reaching: Vec<_> = paths.iter().filter(|path| way(usage.wanted, path).is_some()).collect();
    if reaching.is_empty() {
        reaching = used_paths(usage, &paths);
    }
    let rewriter = Rewriter { usage, base, avoid };
    let mut all = match reaching[..] {
        [path] if paths.len() == 1 => rewriter.within_scope(path).unwrap_or_default(),
        _ => Vec::new(),
    };
    all.extend(rewriter.new_id());
    let mut written = rewriter.write(usage.wanted.scope, avoid);
    // A native screen offers no way by position, so any name is better than none.
    if written.is_empty() && usage.wanted.screen.info.platform != Platform::Web {
        written = rewriter.write(usage.wanted.scope, &Avoid::nothing(usage.wanted.screen));
    }
    let carry = |locator| reaching.iter().try_fold(locator, |locator, path| rewriter.carry(locator, path));
    all.extend(written.into_iter().filter_map(carry));
    all
}

/// New locators that keep nothing of the old one's way.
pub(super) fn afresh(usage: &Use<'_>, avoid: &Avoid<'_>) -> Vec<Locator> {
    Rewriter { usage, base: usage.locator, avoid }.write(usage.wanted.scope, avoid)
}

struct Rewriter<'a> {
    usage: &'a Use<'a>,
    base: &'a Locator,
    avoid: &'a Avoid<'a>,
}

impl Rewriter<'_> {
    fn write(&self, scope: Scope, avoid: &Avoid<'_>) -> Vec<Locator> {
        let target = Target { scope, ..self.usage.wanted };
        write(&Order { target, is_list: self.usage.list, kind: Some(self.base.kind), avoid, serves: &|_| true })
    }

    fn new_id(&self) -> Option<Locator> {
        let id = self.usage.wanted.screen.node(self.usage.wanted.nodes[0]).attr("id")?;
        let fits = self.base.kind == Kind::Id && !self.usage.list && !id.contains('"');
        (fits && stable::is_stable_name(id) && self.avoid.allows_name(id)).then(|| Locator::new(Kind::Id, id))
    }

    /// Keeps all but the last step, and finds the element inside what that leads to.
    fn within_scope(&self, path: &Path) -> Option<Vec<Locator>> {
        let ([.., before, last], kind) = (&path[..], self.base.kind) else { return None };
        let is_container =
            before.axis != Axis::Root && !before.stays() && last.axis == Axis::Child && !is_rooted(kind, path);
        let holder = *way(self.usage.wanted, path)?.iter().nth_back(1).filter(|&&node| is_container && node != ROOT)?;
        let scope = &self.base.value[..last.joint.start];
        let join = |inner: Locator| {
            let value = match (kind, inner.kind) {
                (Kind::XPath, Kind::XPath) => format!("{scope}{}", inner.value.strip_prefix('.')?),
                (Kind::Css, Kind::Css) => format!(
                    "{scope}{}",
                    inner.value.strip_prefix(":scope").map_or_else(|| format!(" {}", inner.value), String::from)
                ),
                // Only XPath can ask for a text.
                (Kind::Css, Kind::XPath) => self.as_xpath(&path[1..path.len() - 1])? + inner.value.strip_prefix('.')?,
                _ => return None,
            };
            self.carry_step(Locator::new(inner.kind, value), last, true)
        };
        let inner = self.write(Scope::Element(holder), &self.avoid.within(holder));
        Some(inner.into_iter().filter_map(join).collect())
    }

    /// CSS steps in XPath, if they are plain enough.
    fn as_xpath(&self, steps: &[Step]) -> Option<String> {
        let mut xpath = String::from(if self.usage.wanted.scope == Scope::Document { "" } else { "." });
        for step in steps {
            xpath += if step.deep { "//" } else { (step.axis == Axis::Child).then_some("/")? };
            let mut tests = step
                .conditions
                .iter()
                .map(|one| if let Rule::Test(test) = &one.rule { Some(test) } else { None })
                .peekable();
            let tag = tests.next_if(|test| matches!(test, Some(Test::Tag(_)))).flatten().and_then(Test::value);
            xpath += &tag.unwrap_or("*").to_ascii_lowercase();
            for test in tests {
                xpath += &format!("[{}]", translate(test?, Kind::XPath)?);
            }
        }
        Some(xpath)
    }

    /// The locator with all that `path` asserts, or `None` if it cannot say that.
    fn carry(&self, mut locator: Locator, path: &[Step]) -> Option<Locator> {
        for (index, step) in path.iter().enumerate() {
            let later = &path[index + 1..];
            let is_own = later.iter().all(Step::stays);
            if let Axis::Group(paths) = &step.axis {
                let asserts = |step: &Step| step.conditions.iter().any(|one| self.asserts(one, None));
                locator = match &paths[..] {
                    [inner] if is_own => self.carry(locator, inner)?,
                    _ if paths.iter().flatten().any(asserts) => return None,
                    _ => locator,
                };
            }
            let descends = later.iter().all(|step| step.stays() || matches!(step.axis, Axis::Child | Axis::Descendant));
            if !descends && step.conditions.iter().any(|one| self.asserts(one, None)) {
                return None;
            }
            locator = self.carry_step(locator, step, is_own)?;
        }
        Some(locator)
    }

    fn carry_step(&self, mut locator: Locator, step: &Step, is_own: bool) -> Option<Locator> {
        let on = is_own.then(|| self.usage.wanted.nodes[0]);
        for condition in step.conditions.iter().flat_map(|one| self.asserting(one, on)) {
            let source = &self.base.value[condition.span.clone()];
            let said = match (&condition.rule, locator.kind) {
                (Rule::Test(Test::Text { value, .. }), Kind::LinkText) if locator.value.contains(value) => continue,
                (_, Kind::Css | Kind::XPath) if locator.kind == self.base.kind => source.to_owned(),
                (Rule::Test(test), kind) => translate(test, kind)?,
                _ => return None,
            };
            let added = match (locator.kind, is_own) {
                (Kind::XPath, true) => format!("[{said}]"),
                (Kind::XPath, false) => format!("[ancestor::*[{said}]]"),
                (_, true) => said,
                (_, false) => format!(":is({said} *)"),
            };
            if !locator.value.ends_with(&added) {
                locator.value += &added;
            }
        }
        Some(locator)
    }

    /// The pieces of a condition that assert something.
    fn asserting<'c>(&self, condition: &'c Condition, on: Option<NodeId>) -> Vec<&'c Condition> {
        match &condition.rule {
            Rule::All(parts) if self.base.kind == Kind::XPath && super::survey::is_conjunction(parts) => {
                parts.iter().flat_map(|part| self.asserting(part, on)).collect()
            }
            _ => Vec::from_iter(self.asserts(condition, on).then_some(condition)),
        }
    }

    /// A guard does, and an attribute that only the live page can check. So do a class that may be a state
    /// and the text of what is no control, while they hold.
    fn asserts(&self, condition: &Condition, on: Option<NodeId>) -> bool {
        let (screen, target) = (self.usage.wanted.screen, self.usage.wanted.nodes[0]);
        let Rule::Test(test) = &condition.rule else { return is_guard(&condition.rule) };
        let holds = || match on {
            Some(on) => test.holds(screen, on) != Some(false),
            None => screen.ancestors(target).any(|above| test.holds(screen, above) == Some(true)),
        };
        let node = screen.node(target);
        match test {
            Test::Class { name, .. } => meaning::is_state_name(name) && holds(),
            // The value of a submit button is its label, which proof has compared.
            Test::Attribute { name, .. }
                if name == "value" && on.is_some() && node.role == "button" && node.attr("value").is_none() =>
            {
                false
            }
            Test::Attribute { name, value, .. } if name == "class" => {
                value.split(' ').any(meaning::is_state_name) && holds()
            }
            Test::Attribute { name, .. } if !meaning::is_naming_attr(name) && !is_guard(&condition.rule) => {
                let is_unknown = |id| test.holds(screen, id).is_none();
                on.map_or_else(|| screen.ancestors(target).all(is_unknown), is_unknown)
            }
            Test::Text { .. } => on.is_some() && ElementKind::of(&node.role, &node.tag) == ElementKind::Text && holds(),
            _ => is_guard(&condition.rule),
        }
    }
}

/// A test in the other language, if it has a spelling there.
fn translate(test: &Test, kind: Kind) -> Option<String> {
    let test = match test {
        Test::Id(id) => selector::Test::Attr("id", id),
        Test::Class { name, piece: false } => selector::Test::Class(name),
        Test::Attribute { name, operator: Operator::Equals, value, folded: false } if selector::is_identifier(name) => {
            selector::Test::Attr(name, value)
        }
        Test::Text { operator: Operator::Equals, value, folded: false, .. } => selector::Test::Text(value),
        _ => return None,
    };
    match kind {
        Kind::Css => test.css(),
        Kind::XPath => Some(test.predicate()),
        Kind::Id | Kind::LinkText => None,
    }
}
