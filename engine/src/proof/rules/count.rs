//! A count or a time differs from run to run.
//!
//! Excuses: "Words: 6" is now "Words: 7"; "09:15" is now "11:40".
//! Never: "Bed 1" is now "Bed 2", among other beds.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{Kind, NameKind},
    proof::case::is_one_of_series,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (old, was, is) = (case.old, &difference.was, &difference.is);
    excuses(match difference.what {
        What::Text if old.tree.infos[case.target].kind != Kind::Heading => {
            (old.is_moment(case.target) && case.new.is_moment(case.successor))
                || (case.only_numbers_changed() && !is_one_of_series(old, case.target))
        }
        What::Part => !was.contains(char::is_alphabetic) && !is.contains(char::is_alphabetic),
        What::Name { lost, heir: Some(_) }
            if lost.kind == NameKind::Card || (lost.kind == NameKind::Row && lost.node > case.target) =>
        {
            let (a, b) = (case.phrase(was), case.phrase(is));
            a.letters == b.letters
                && (a.letters == 0 || a.words[0].is_number || was.contains(": "))
                && !was.contains('#')
        }
        _ => false,
    })
}
