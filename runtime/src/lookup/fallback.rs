//! Lets the configured models choose where the engine is unsure, from a shortlist that it has fenced.

use healing_locator_engine::{
    decision::Candidate,
    digest,
    intent::ElementKind,
    locator::{Fragility, fragility},
    portrait::Portrait,
    screen::NodeId,
};

use super::{
    Lookup,
    baselines::Source,
    conclusion::{Conclusion, Verdict, Worked},
    judge::without_digits,
};
use crate::{
    log::{Contender, ModelAnswer},
    model::{
        Case, MOST_CANDIDATES,
        questions::{Answered, Question},
    },
    page::Finding,
};

/// With a baseline, the engine has all but ruled out a candidate below this confidence.
const FAINTEST: f32 = 0.05;
/// Mere text needs more to be offered for a control: a page can write anything there.
const FAINTEST_TEXT_FOR_CONTROL: f32 = 0.5;

/// What it takes to heal to each candidate of an attempt.
#[derive(Default)]
pub(super) struct Choices {
    checked: Vec<Option<(NodeId, Finding)>>,
    grounds: String,
}

impl Choices {
    pub fn new(candidates: &[Candidate], findings: &[Option<Finding>], grounds: &str) -> Self {
        let checked = candidates.iter().zip(findings).map(|(one, finding)| Some((one.node, finding.clone()?)));
        Self { checked: checked.collect(), grounds: grounds.into() }
    }
}

impl Lookup<'_> {
    /// Turns a decline in doubt into a heal if the models agree on a candidate that still holds.
    pub(super) async fn ask_models(&self, conclusion: Conclusion, sources: &[Source]) -> Conclusion {
        let Conclusion::Worked(worked) = conclusion else { return conclusion };
        if self.process.config.llm.is_empty() || shortlist(&worked).is_empty() {
            return Conclusion::Worked(worked);
        }
        let (answered, took_time) = match self.answer(&worked).await {
            Ok(answer) => answer,
            Err(why) => return stands(worked, &format!("no model was asked: {why}")),
        };
        // The page has had time to change, so the choice must pass the fence again on a new capture.
        let mut worked = match took_time && answered.chosen.is_some() {
            false => worked,
            true => match self.match_screens(sources).await {
                Conclusion::Worked(again) if matches!(again.verdict, Verdict::Decline(_)) => again,
                settled => return settled,
            },
        };
        let Answered { chosen, answers } = answered;
        let unanimous = chosen.ok_or_else(|| without_choice(&answers));
        worked.evidence.models = answers;
        match unanimous.and_then(|chosen| find(&worked, &chosen)) {
            Ok(index) => self.take(worked, index),
            Err(why) => stands(worked, &why),
        }
    }

    /// The run's one answer about this locator, and whether it had to be waited for.
    async fn answer(&self, worked: &Worked) -> Result<(Answered, bool), String> {
        let (config, log) = (&self.process.config, &self.process.log);
        let unwritable = |error| format!("calls cannot be counted in {}: {error}", log.dir.display());
        let question = Question::hold(&log.dir, &self.question_key(worked)).await.map_err(unwritable)?;
        if let Some(answered) = question.answered() {
            return Ok((answered, question.waited));
        }
        let most = config.llm.iter().map(|model| model.max_calls).min().unwrap_or_default();
        if !question.take_call(most).map_err(unwritable)? {
            return Err(format!("this run has reached `max_calls` ({most})"));
        }
        let shown: Vec<_> = shortlist(worked).into_iter().map(|index| &worked.evidence.candidates[index]).collect();
        let case = Case {
            locator: self.id().locator.clone(),
            intent: worked.intent.clone(),
            old: worked.evidence.old.clone(),
            candidates: shown.iter().map(|contender| contender.element.clone()).collect(),
        };
        let mut consultation = question.consult(&config.llm, &case).await;
        for answer in &mut consultation.answers {
            answer.reason = config.blanker.text(&answer.reason).into_owned();
        }
        let answered =
            Answered { chosen: consultation.choice.map(|at| known_by(shown[at])), answers: consultation.answers };
        if let Err(error) = question.keep(&answered) {
            log.warn(unwritable(error));
        }
        Ok((answered, true))
    }

    /// The same for every test and site that misses this element with this locator.
    fn question_key(&self, worked: &Worked) -> String {
        let element = match (&worked.evidence.old, &worked.capture) {
            (Some(old), _) => format!("{} {} {}", old.role, old.name, old.section),
            (None, capture) => capture.iter().map(|capture| capture.screen.info.title.as_str()).collect(),
        };
        let (id, intent) = (self.id(), &worked.intent);
        let terms = (&id.locator, &id.within, &intent.context, &self.process.config.llm);
        digest(&format!("{terms:?} {}", without_digits(&element)))
    }

    fn take(&self, mut worked: Box<Worked>, index: usize) -> Conclusion {
        let Choices { checked, grounds } = std::mem::take(&mut worked.choices);
        let Some((node, finding)) = checked.into_iter().nth(index).flatten() else { return Conclusion::Worked(worked) };
        worked.evidence.candidates[..=index].rotate_right(1);
        worked.nodes = vec![node];
        worked.verdict = match self.why_it_may_not_heal() {
            None => Verdict::Heal(finding, grounds),
            Some(why) => Verdict::Suggest(finding.locator, why.into()),
        };
        Conclusion::Worked(worked)
    }
}

/// The places among the evidence's candidates of those that a model may choose. Only a candidate
/// that is neither taken, barred nor rejected, and suits the action on the live page, has a locator.
fn shortlist(worked: &Worked) -> Vec<usize> {
    if !matches!(&worked.verdict, Verdict::Decline(decline) if decline.reason.is_doubt()) {
        return Vec::new();
    }
    let is_text = |element: &Portrait| ElementKind::of(&element.role, &element.tag) == ElementKind::Text;
    let open = |(_, contender): &(usize, &Contender)| {
        let least = match &worked.evidence.old {
            None => 0.0,
            Some(old) if !is_text(old) && is_text(&contender.element) => FAINTEST_TEXT_FOR_CONTROL,
            Some(_) => FAINTEST,
        };
        contender.locator.is_some() && contender.confidence >= least
    };
    worked.evidence.candidates.iter().enumerate().filter(open).map(|(index, _)| index).take(MOST_CANDIDATES).collect()
}

fn known_by(contender: &Contender) -> String {
    digest(&format!("{:?} {} {}", contender.locator, contender.element.role, without_digits(&contender.element.name)))
}

fn find(worked: &Worked, chosen: &str) -> Result<usize, String> {
    let candidates = &worked.evidence.candidates;
    let index = shortlist(worked).into_iter().find(|&index| known_by(&candidates[index]) == chosen);
    let index = index.ok_or("the model's choice is not among the candidates that are showing now")?;
    let Contender { locator, element, .. } = &candidates[index];
    if locator.as_ref().and_then(fragility) == Some(Fragility::Position) {
        return Err(format!("the model chose {element}, which only its position tells from another"));
    }
    Ok(index)
}

fn without_choice(answers: &[ModelAnswer]) -> String {
    let said = |answer: &ModelAnswer| match answer.candidate {
        _ if answer.failed => format!("{} gave no answer ({})", answer.model, answer.reason.escape_debug()),
        None => format!("{} chose none ({:?})", answer.model, answer.reason),
        Some(number) => format!("{} chose candidate {number}", answer.model),
    };
    answers.iter().map(said).collect::<Vec<_>>().join(", but ")
}

/// The decline as it was, with a word on the models.
fn stands(mut worked: Box<Worked>, why: &str) -> Conclusion {
    if let Verdict::Decline(decline) = &mut worked.verdict {
        decline.detail = format!("{}; {why}", decline.detail);
    }
    Conclusion::Worked(worked)
}
