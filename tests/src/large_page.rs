//! A page of about 1,000 elements, for the benchmarks.

use crate::html;

/// How many buttons the page has outside its table. Their ids are `<prefix>-aa`, `<prefix>-ab` and so on.
pub const BUTTONS: usize = 200;

/// The id of a button.
pub fn button_id(prefix: &str, number: usize) -> String {
    format!("{prefix}-{}", word(number))
}

/// Letters only, so that no part of the product takes it for a number.
pub fn word(number: usize) -> String {
    [number / 26 % 26, number % 26].map(|digit| char::from(b'a' + digit as u8)).iter().collect()
}

/// An admin screen: a menu, panels of buttons, and a table of `rows` orders whose data depends on `seed`.
/// With 75 rows it has 1,000 elements.
pub fn large_page(screen: &str, prefix: &str, rows: usize, seed: usize) -> String {
    let link = |n| format!("<li class=nav-item><a class=nav-link href=/section/{0}>Section {0}</a></li>", word(n));
    let button =
        |n| format!("<button id={} class='btn btn-secondary'>Run task {}</button>", button_id(prefix, n), word(n));
    let panel = |p: usize| {
        let buttons: String = (p * 10..p * 10 + 10).map(button).collect();
        format!(
            "<fieldset class=panel><legend>Group {0}</legend><label>Note {0} <input name=note-{0}></label>{buttons}</fieldset>",
            word(p)
        )
    };
    let row = |n: usize| {
        let order = seed * 1000 + n;
        format!(
            "<tr data-order={order}><td class=number><a href=/order/{order}>Order {order}</a><td class=customer>Customer {}\
             <td class=sum>{}.50<td class=state><span class=badge>Open</span><td><button class='btn edit'>Edit</button>",
            word(order * 7),
            order % 97
        )
    };
    let body = format!(
        "<nav><ul>{}</ul></nav><main id={screen}><h1>Screen {screen}</h1><p>Signed in as user {}, at {}:00</p>{}<table>{}</table></main>",
        (0..18).map(link).collect::<String>(),
        word(seed),
        seed % 24,
        (0..BUTTONS / 10).map(panel).collect::<String>(),
        (0..rows).map(row).collect::<String>()
    );
    html(&format!("Screen {screen}"), &body)
}
