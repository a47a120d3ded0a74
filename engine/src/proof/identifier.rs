//! Terms: the words and numbers of an id, a form name or a `data-` value that is gone.

use super::{
    Case, Verdict,
    terms::{Spelled, numbers},
    text::{label, only_numbers_changed, shown},
};
use crate::{
    decision::Reason,
    generated::is_generated,
    index::{Index, NONE, Name, NameKind as Setting, main_heading},
    intent::Action,
    locator::Relation,
    screen::NodeId,
    words::{Phrase, TextKind, Word},
};

/// What a screen shows of an element and around it.
fn shown_around(index: &Index<'_>, id: NodeId, setting: &[Name<'_>]) -> Vec<Phrase> {
    let (phrase, info) = (|text: &str| index.vocabulary.phrase(text, TextKind::Code), &index.tree.screen.info);
    let row = index.row(index.tree.whole(id)).into_iter().flat_map(|row| &row.texts);
    let units = row.copied().chain(main_heading(index, NONE)).map(|unit| phrase(&index.tree.label(unit)));
    let names = setting.iter().map(|name| phrase(&name.text));
    let own = [&*shown(index, id), &index.tree.nodes[id].name, &info.route, &info.title].map(phrase);
    own.into_iter().chain(units).chain(names).collect()
}

fn is_in(phrases: &[Phrase], word: &Word) -> bool {
    phrases.iter().any(|phrase| phrase.has(word.sense))
}

/// The telling words of a term that are neither in an attribute of its heirs nor shown.
pub(super) fn lost_words(case: &Case<'_>, spelled: &Spelled<'_>, value: &str) -> Vec<Word> {
    let (vocabulary, nodes) = (case.old.vocabulary, case.new.tree.nodes);
    let code = |text: &str| vocabulary.phrase(text, TextKind::Code);
    let mut said = vec![code(&shown(case.new, case.successor)), code(&nodes[case.successor].name)];
    for (key, value) in spelled.heirs.iter().take(12).flat_map(|&id| &nodes[id].attrs) {
        // `aria-selected="true"` says what a class `selected` said.
        said.push(code(if matches!(value.as_str(), "" | "true") { key } else { value }));
    }
    // A name with no telling word, such as `main`, is still a name.
    let words = code(value).words;
    let tells = words.iter().any(|word| vocabulary.is_telling(word));
    words.iter().filter(|word| (!tells || vocabulary.is_telling(word)) && !is_in(&said, word)).copied().collect()
}

/// A word that echoed what the old screen showed is data, and must still show.
pub(super) fn echoes(case: &Case<'_>, lost: &[Word], value: &str) -> Verdict {
    let (before, now) = (
        shown_around(case.old, case.target, &case.claim.setting),
        shown_around(case.new, case.successor, &case.new_setting),
    );
    let (own, is_control) = (&before[..2], case.old.tree.infos[case.old.tree.whole(case.target)].kind.is_control());
    // A control's own words may be reworded, and have been judged as its words.
    let is_data = |word: &&Word| {
        !word.is_filler
            && case.old.vocabulary.is_telling(word)
            && is_in(&before, word)
            && !is_in(&now, word)
            && (word.is_number || !is_control || !is_in(own, word))
    };
    let detail = || format!("the locator's {value:?} named what the screen showed, and that is not there now");
    match lost.iter().filter(is_data).max_by_key(|word| (word.is_number, is_in(own, word))) {
        None => Verdict::Sure,
        Some(_) if case.is_other_record() && !lost.iter().any(|word| is_in(own, word) && !word.is_number) => {
            Verdict::Sure
        }
        Some(word) if word.is_number || is_in(own, word) => Verdict::refuted(Reason::MeaningChanged, detail()),
        Some(_) => Verdict::Likely(detail()),
    }
}

/// A read element that changed its name and what it shows, or that shows nothing, may be in another state.
pub(super) fn says_nothing_for_it(case: &Case<'_>, spelled: &Spelled<'_>, lost: &[Word], value: &str) -> Verdict {
    let (old, new) = (case.old, case.new);
    let is_read = case.claim.question.intent.action == Action::Read
        && !old.tree.infos[old.tree.whole(case.target)].kind.is_control();
    let is_close = spelled.term.relation == Relation::Element || old.tree.ranks(spelled.on).len() <= 3;
    if !is_read || !is_close || case.is_other_record() || old.tree.ranks(case.target).len() > 3 {
        return Verdict::Sure;
    }
    let (was, is) = (shown(old, case.target), shown(new, case.successor));
    let mut labels: Vec<_> =
        case.claim.setting.iter().filter(|name| name.kind == Setting::Column).map(|name| name.text.clone()).collect();
    labels.extend(label(old, case.target, &case.claim.setting));
    let labels: Vec<_> = labels.iter().map(|label| old.vocabulary.phrase(label, TextKind::Label)).collect();
    let is_amount =
        |index: &Index<'_>, id| index.facts(id).labels.first().is_some_and(|it| it.is_amount()) || index.is_moment(id);
    let is_figure = (is_amount(old, case.target) && is_amount(new, case.successor)) || only_numbers_changed(case);
    if was.is_empty() && !old.facts(case.target).has_picture() && old.tree.ranks(case.target).len() <= 1 {
        Verdict::Likely(format!("it shows nothing, and {value:?} was all that told what it is"))
    } else if is_figure || lost.iter().all(|word| is_in(&labels, word)) || case.edit(&was, &is, &[]).is_harmless() {
        Verdict::Sure
    } else {
        let code = |text: &str| old.vocabulary.phrase(text, TextKind::Code);
        let names = spelled
            .heirs
            .iter()
            .take(1)
            .flat_map(|&heir| &new.tree.nodes[heir].attrs)
            .flat_map(|(_, names)| names.split(' '));
        let is_sibling =
            |name: &&str| Some(code(value).overlap(&code(name))).is_some_and(|it| it.swapped && it.shared >= 1.0);
        match names.into_iter().find(is_sibling) {
            Some(name) => {
                Verdict::refuted(Reason::MeaningChanged, format!("{value:?} became {name:?} as {was:?} became {is:?}"))
            }
            None => Verdict::Likely(format!("{value:?} is gone too")),
        }
    }
}

pub(super) fn check(case: &Case<'_>, spelled: &Spelled<'_>, key: &str, value: &str) -> Verdict {
    let lost = lost_words(case, spelled, value);
    if lost.is_empty() {
        return Verdict::Sure;
    }
    echoes(case, &lost, value)
        .and(|| renumbered(case, spelled, key, value))
        .and(|| swapped_on_message(case, spelled, key, value))
        .and(|| if is_generated(value) { Verdict::Sure } else { says_nothing_for_it(case, spelled, &lost, value) })
}

/// `delete-17` and `delete-18` are two records' buttons, unless their row shows the record. `input-17` is only counted.
fn renumbered(case: &Case<'_>, spelled: &Spelled<'_>, key: &str, value: &str) -> Verdict {
    let code = |text: &str| case.old.vocabulary.phrase(text, TextKind::Code);
    let was = code(case.old.tree.nodes[spelled.on].attr(key).unwrap_or(value));
    let mut values = spelled.heirs.iter().take(12).filter_map(|&id| case.new.tree.nodes[id].attr(key));
    let Some(now) = values.find(|now| code(now).letters == was.letters && code(now).numbers_differ(&was)) else {
        return Verdict::Sure;
    };
    let detail = format!("its {key} was {value:?} and is {now:?}");
    let before = shown_around(case.old, case.target, &case.claim.setting);
    let facts = case.old.facts(case.target);
    let is_keyed = case.claim.setting.iter().any(|name| matches!(name.kind, Setting::Row | Setting::Card));
    let names_its_job = was.words.iter().any(|word| !word.is_number && facts.says(word.sense));
    let is_input = case.old.tree.infos[case.target].kind.is_input();
    if numbers(value).count() > 1
        && was.words.iter().any(|word| word.is_number && is_in(&before[..2], word))
        && !is_keyed
    {
        // One of its numbers shows, so they are a date or the like.
        Verdict::refuted(Reason::MeaningChanged, detail)
    } else if !is_keyed
        && !is_input
        && (names_its_job
            || (spelled.term.relation == Relation::Ancestor
                && !is_generated(value)
                && was.words.iter().any(|word| !word.is_number && case.old.vocabulary.is_telling(word))
                && case.old.tree.has_twin(case.target)))
    {
        Verdict::Likely(detail)
    } else {
        Verdict::Sure
    }
}

/// `toast-success` and `toast-error` are two states of a message, whatever it says.
fn swapped_on_message(case: &Case<'_>, spelled: &Spelled<'_>, key: &str, value: &str) -> Verdict {
    let code = |text: &str| case.old.vocabulary.phrase(text, TextKind::Code);
    let node = &case.old.tree.nodes[spelled.on];
    let is_message =
        matches!(node.role.as_str(), "alert" | "status" | "alertdialog") || !case.old.facts(case.target).is_named();
    let is_read =
        case.claim.question.intent.action == Action::Read && !case.old.tree.infos[case.target].kind.is_input();
    let now = spelled.heirs.first().and_then(|&id| case.new.tree.nodes[id].attr(key)).unwrap_or_default();
    let overlap = code(value).overlap(&code(now));
    if code(value).is_opposite(&code(now)) || (is_message && is_read && overlap.swapped && overlap.shared >= 1.0) {
        return Verdict::Likely(format!("its {key} was {value:?} and is {now:?}, which may be another state"));
    }
    Verdict::Sure
}

/// A `data-` attribute that is still there with another value holds data. One that is gone was plumbing, or a flag.
pub(super) fn check_data(case: &Case<'_>, spelled: &Spelled<'_>, key: &str, value: &str) -> Verdict {
    let (old, nodes) = (&case.old.tree.nodes[spelled.on], case.new.tree.nodes);
    let heirs = spelled.heirs.iter().take(if spelled.term.relation == Relation::Ancestor { usize::MAX } else { 1 });
    let Some(now) = heirs.into_iter().find_map(|&id| nodes[id].attr(key)) else {
        return match value {
            "" | "true" => super::class::check_flag(case, spelled, key),
            _ => check(case, spelled, key, value),
        };
    };
    let code = |text: &str| case.old.vocabulary.phrase(text, TextKind::Code);
    let (was, is) = (code(old.attr(key).unwrap_or(value)), code(now));
    let is_counted = key.rsplit('-').next().is_some_and(|word| matches!(word, "index" | "idx" | "key" | "id" | "uid"));
    let is_kept = !was.overlap(&is).swapped && !was.numbers_differ(&is) && was.overlap(&is).dice() > 0.99;
    let facts = case.old.facts(case.target);
    let names_its_job = case.old.tree.infos[case.target].kind.is_control()
        && !was.has_number()
        && was.words.iter().any(|word| facts.says(word.sense));
    if is_kept {
        Verdict::Sure
    } else if is_counted || names_its_job {
        check(case, spelled, key, value)
    } else {
        let detail = format!("the locator asks for {}={value:?}, and it is {now:?}", key.escape_debug());
        if case.claim.question.intent.action == Action::Read || was.has_number() {
            return Verdict::refuted(Reason::MeaningChanged, detail);
        }
        echoes(case, &was.words, value).and(|| Verdict::Likely(detail))
    }
}
