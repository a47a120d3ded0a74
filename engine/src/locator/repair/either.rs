//! One locator for two pages that differ in a tag: `.card h4` and `.card h1` become `.card :is(h1, h4)`.

use crate::locator::{
    Kind, Locator, Test,
    syntax::{Rule, Span, parse},
};

/// A locator that finds what each of these does, if they are alike but for the tag of one step.
pub fn either(locators: &[&Locator]) -> Option<Locator> {
    let first = locators.first().filter(|first| matches!(first.kind, Kind::Css | Kind::XPath))?;
    tags_of(first).into_iter().find_map(|span| {
        let (before, after) = (&first.value[..span.start], &first.value[span.end..]);
        let tag = |locator: &&Locator| {
            let tag = locator.value.strip_prefix(before)?.strip_suffix(after)?;
            let is_one = locator.kind == first.kind && tags_of(locator).contains(&(span.start..span.start + tag.len()));
            is_one.then(|| tag.to_owned())
        };
        let tags = Vec::from_iter(locators.iter().map(tag).collect::<Option<std::collections::BTreeSet<_>>>()?);
        let any = match first.kind {
            Kind::Css => format!(":is({})", tags.join(", ")),
            _ => format!("*[self::{}]", tags.join(" or self::")),
        };
        (tags.len() > 1).then(|| Locator::new(first.kind, format!("{before}{any}{after}")))
    })
}

/// Where the locator's own steps name a tag.
fn tags_of(locator: &Locator) -> Vec<Span> {
    let paths = parse(locator).unwrap_or_default();
    let firsts = paths.iter().flatten().filter_map(|step| step.conditions.first());
    let tags = firsts.filter(|one| matches!(one.rule, Rule::Test(Test::Tag(_))) && one.span == one.removal);
    tags.map(|one| one.span.clone()).collect()
}
