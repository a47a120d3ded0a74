//! A lookup that failed, put to a person.

use std::collections::BTreeSet;

use anyhow::Result;
use healing_locator_engine::{decision::Reason, locator::Locator, portrait::Portrait};

use super::{
    Reviewer,
    decisions::{Decision, remember},
    keys::read_line,
    typed,
};
use crate::{
    report::{Entry, Report, text},
    run::Miss,
    terminal::{has_colour, print, printable},
};

/// Misses of one locator that offer the same choice, so that one answer serves them all.
pub struct Question {
    pub entry: Entry,
}

pub enum Answer {
    /// The lookup now heals with this locator.
    Picked(Locator),
    /// The next run of `fix` tries this one.
    Typed(Locator),
    Rejected,
    None,
}

impl Question {
    /// The questions that the misses which `is_open` selects raise, in the order of the report.
    pub fn all(report: &Report, is_open: impl Fn(&Miss) -> bool) -> Vec<Self> {
        let mut questions = Vec::new();
        for entry in &report.entries {
            let mut groups: Vec<(String, Vec<Miss>)> = Vec::new();
            for miss in entry
                .misses
                .iter()
                .filter(|miss| miss.confirmation.is_none() && !miss.attempt.evidence.accepted && is_open(miss))
            {
                let gist = gist(miss);
                match groups.iter_mut().find(|(other, _)| *other == gist) {
                    Some((_, misses)) => misses.push(miss.clone()),
                    None => groups.push((gist, vec![miss.clone()])),
                }
            }
            questions.extend(groups.into_iter().map(|(_, misses)| Self { entry: entry.narrowed_to(misses) }));
        }
        questions
    }

    /// The same for the same question after a rerun.
    pub fn gist(&self) -> String {
        gist(self.entry.lead())
    }

    /// Shows it and takes an answer, which is saved at once.
    pub fn ask(&self, report: &Report, reviewer: &mut Reviewer, index: usize, of: usize) -> Result<Answer> {
        print(&format!("\n[{}/{of}] {}\n", index + 1, text::render_question(report, &self.entry, has_colour())))?;
        self.show_other_settings()?;
        let (prompt, offered) = self.keys(reviewer.can_rerun);
        loop {
            return match reviewer.choose(&prompt, &offered)? {
                None | Some('s') => Ok(Answer::None),
                Some('t') => match self.take_locator()? {
                    Some(locator) => self.try_locator(report, locator),
                    None => continue,
                },
                Some('r') => self.decide(report, 0, Decision::Reject).map(|_| Answer::Rejected),
                Some(key) => self.decide(report, key.to_digit(10).unwrap_or(1) as usize - 1, Decision::Accept),
            };
        }
    }

    /// The prompt, and the keys that it offers.
    fn keys(&self, can_rerun: bool) -> (String, String) {
        let lead = self.entry.lead();
        let (count, reason) = (lead.choices().len(), lead.decline().map(|decline| decline.reason));
        let (mut prompts, mut keys) = (Vec::new(), String::from_iter((1..=count).map(|number| number.to_string())));
        let has_favourite = matches!(reason, None | Some(Reason::Unproven))
            && lead.choices().first().is_some_and(|choice| choice.index == 0);
        if has_favourite {
            prompts.push(if count == 1 { "[a]ccept  [r]eject" } else { "[a]ccept 1  [r]eject 1" }.to_owned());
            keys += "ar";
        }
        let pick = if reason == Some(Reason::Removed) { "overrule" } else { "pick" };
        match count {
            0 => {}
            1 if has_favourite => {}
            1 => prompts.push(format!("[1] {pick}")),
            _ => prompts.push(format!("[1-{count}] {pick}")),
        }
        if can_rerun && !lead.attempt.lookup.list {
            prompts.push("[t]ype a locator".into());
            keys += "t";
        }
        (prompts.join("  "), keys)
    }

    /// An answer holds for every setting that it is saved with, so each is shown.
    fn show_other_settings(&self) -> Result<()> {
        let place = |miss: &Miss| {
            let element = &miss.choices().first()?.candidate.element;
            Some(format!("{:?}: {element} {}", element.setting.first()?, element.whereabouts()))
        };
        let mut others: BTreeSet<_> = self.entry.misses.iter().filter_map(place).collect();
        others.retain(|other| Some(other) != place(self.entry.lead()).as_ref());
        Ok(others.iter().try_for_each(|other| print(&format!("The same on {}\n", printable(other.trim_end()))))?)
    }

    fn decide(&self, report: &Report, choice: usize, decision: fn(usize) -> Decision) -> Result<Answer> {
        let mut answer = Answer::None;
        for miss in &self.entry.misses {
            if let Some(choice) = miss.choices().get(choice) {
                remember(report, miss, choice.locator, decision(choice.index))?;
                answer = Answer::Picked(choice.locator.clone());
            }
        }
        Ok(answer)
    }

    fn take_locator(&self) -> Result<Option<Locator>> {
        let line = read_line(typed::PROMPT)?;
        let locator = (!line.is_empty()).then(|| typed::locator(&line, self.entry.old_locator().kind));
        match locator.as_ref().and_then(|locator| typed::objection(locator, self.entry.lead())) {
            Some(objection) => Ok(print(&(printable(&objection) + "\n")).map(|()| None)?),
            None => Ok(locator),
        }
    }

    /// Has the next run try a typed locator.
    pub fn try_locator(&self, report: &Report, locator: Locator) -> Result<Answer> {
        self.entry.misses.iter().try_for_each(|miss| remember(report, miss, &locator, Decision::Try))?;
        Ok(Answer::Typed(locator))
    }
}

/// What a person is asked, without the screen on which it arose and the numbers that it showed there.
fn gist(miss: &Miss) -> String {
    let words = |element: &Portrait| element.name.replace(char::is_numeric, "");
    let reason = miss.decline().map(|decline| decline.reason);
    let choices = miss.choices().into_iter().map(|choice| (choice.locator, words(&choice.candidate.element)));
    let old = miss.attempt.evidence.old.as_ref().map(words);
    format!("{:?}", (&miss.attempt.lookup.locator, reason, old, Vec::from_iter(choices)))
}
