use healing_locator::healing_locator;

#[healing_locator(profil = "balanced")]
fn unknown_argument() {}

#[healing_locator(profile = "bold")]
fn unknown_profile() {}

#[healing_locator(context = checkout)]
fn not_a_string() {}

#[healing_locator(context = " ")]
fn no_words() {}

#[healing_locator(retry = true)]
fn flag_with_a_value() {}

#[healing_locator(off, off)]
fn twice() {}

#[healing_locator]
fn on_a_statement() {
    #[healing_locator(of)]
    let _one = 1;
}

#[healing_locator]
mod inner {
    #[healing_locator = "off"]
    pub fn without_parentheses() {}
}

fn main() {
    let _still_there = (unknown_argument, on_a_statement, inner::without_parentheses);
}
