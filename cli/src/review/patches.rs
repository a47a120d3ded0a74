//! Each suggestion, to accept, reject or skip.

use anyhow::Result;

use super::{
    Reviewer,
    decisions::{Decision, remember_suggestions},
};
use crate::{
    apply::{self, Accepted},
    patch::Patch,
    report::{Entry, Report, text},
    terminal::{has_colour, print},
};

#[derive(Default)]
pub struct Reviewed<'a> {
    pub patched: Vec<&'a Entry>,
    pub rejected: usize,
}

/// Shows `entries` one by one, then patches the source with those accepted, and with `accepted_before`.
pub fn review_patches<'a>(
    report: &'a Report,
    entries: &[&'a Entry],
    accepted_before: Vec<&'a Entry>,
    reviewer: &mut Reviewer,
) -> Result<Reviewed<'a>> {
    let mut reviewed = Reviewed { patched: accepted_before, rejected: 0 };
    for (index, &entry) in entries.iter().enumerate() {
        let is_ready = matches!(entry.patch, Patch::Ready(_));
        let mut key = None;
        if reviewer.takes_questions() {
            print(&format!(
                "\n[{}/{}] {}\n",
                index + 1,
                entries.len(),
                text::render_question(report, entry, has_colour())
            ))?;
            let (prompt, offered) = if is_ready { ("[a]ccept  [r]eject", "ar") } else { ("[r]eject", "r") };
            key = reviewer.choose(prompt, offered)?;
        }
        if key == Some('r') {
            remember_suggestions(report, &entry.misses, Decision::Reject(0))?;
            reviewed.rejected += 1;
        } else if is_ready && (key == Some('a') || reviewer.accepts_all) {
            reviewed.patched.push(entry);
        }
    }
    let accepted: Vec<_> = reviewed.patched.iter().copied().filter_map(Accepted::of).collect();
    if !accepted.is_empty() {
        print("\n")?;
        apply::apply(report, &accepted)?;
    }
    for entry in reviewed.patched.iter().filter(|entry| !entry.was_accepted()) {
        remember_suggestions(report, &entry.misses, Decision::Accept(0))?;
    }
    Ok(reviewed)
}
