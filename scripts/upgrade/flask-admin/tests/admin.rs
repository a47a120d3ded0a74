use fantoccini::Client;
use suite::{Site, support::*};

async fn is_stored(record: &str) -> bool {
    eventually(async || request("GET", "/stored", "").contains(record)).await
}

fn count_stored() -> usize {
    serde_json::from_str::<Vec<String>>(&request("GET", "/stored", "")).unwrap().len()
}

async fn arrives_at(c: &Client, ending: &str) -> bool {
    eventually(async || c.current_url().await.unwrap().as_str().ends_with(ending)).await
}

#[healing_locator::test]
async fn navigates(c: Client) -> Result {
    let site = Site::open(&c).await?;
    assert_eq!(site.name().await?, "Library");
    assert_eq!(site.section("Authors").await?.tab().await?, "List (4)");
    assert_eq!(site.current_section().await?, "Authors");
    assert_eq!(site.books().await?.export_address().await?.as_deref(), Some("/admin/book/export/csv/"));
    site.section(data("Authors", "Home")).await?;
    assert!(arrives_at(&c, data("/admin/author/", "/admin/")).await);
    Ok(())
}

#[healing_locator::test]
async fn adds_authors(c: Client) -> Result {
    let (site, name) = (Site::open(&c).await?, data("Eva Strand", "Finn Hale"));
    let list = site.section("Authors").await?;
    let form = list.create().await?;
    form.fill("name", name).await?;
    form.fill("email", "new@example.org").await?;
    form.activate().await?;
    form.save_and_add_another().await?;
    assert!(site.notice().await?.contains("successfully created"));
    assert!(is_stored(&format!("{name}|new@example.org|True")).await);
    site.dismiss_notice().await?;
    form.fill("name", name).await?;
    form.save().await?;
    assert_eq!(form.error().await?, "Already exists.");
    form.cancel().await?;
    assert_eq!(list.cell(name, data("Email", "Name")).await?, data("new@example.org", name));
    Ok(())
}

#[healing_locator::test]
async fn edits_a_book(c: Client) -> Result {
    let (site, title) = (Site::open(&c).await?, data("Night Ferry", "Winter Post"));
    let (author, binding) = data(("Cora Linden", "hardback"), ("Dev Okafor", "paperback"));
    let list = site.books().await?;
    let form = list.edit(title).await?;
    form.fill(data("year", "title"), "2020").await?;
    form.choose("author", author).await?;
    form.choose("binding", binding).await?;
    form.save_and_stay().await?;
    assert!(site.notice().await?.contains("successfully saved"));
    form.summarise("A crossing").await?;
    form.save().await?;
    let (title, year) = data((title, 2020), ("2020", 1993));
    assert!(is_stored(&format!("{title}|{author}|{year}|{binding}|A crossing")).await);
    assert_eq!(list.cell(title, "Author").await?, author);
    Ok(())
}

#[healing_locator::test]
async fn deletes_books(c: Client) -> Result {
    let site = Site::open(&c).await?;
    let [one, two, three] =
        data(["Amber Field", "Salt Roads", "Low Tide"], ["Night Ferry", "Winter Post", "Amber Field"]);
    let list = site.books().await?;
    list.delete(one).await?;
    assert!(site.notice().await?.contains("successfully deleted"));
    list.tick(two).await?;
    list.tick(three).await?;
    list.delete_ticked().await?;
    assert!(eventually(async || count_stored() == 13).await);
    let stored = request("GET", "/stored", "");
    assert!([one, two, three].iter().all(|title| !stored.contains(title)), "{stored}");
    Ok(())
}

#[healing_locator::test]
async fn searches(c: Client) -> Result {
    let list = Site::open(&c).await?.section("Authors").await?;
    let words = data("Keel", "Cora");
    list.search(words).await?;
    assert!(arrives_at(&c, words).await);
    assert_eq!(list.column("name").await?, [data("Bruno Keel", "Cora Linden")]);
    list.clear_search().await?;
    assert_eq!(list.tab().await?, "List (4)");
    list.search("nobody").await?;
    assert_eq!(list.empty_message().await?, "There are no items in the table.");
    Ok(())
}

#[healing_locator::test]
async fn pages_and_sorts(c: Client) -> Result {
    let list = Site::open(&c).await?.books().await?;
    list.page(data(2, 3)).await?;
    assert_eq!(list.current_page().await?, data("2", "3"));
    assert_eq!(list.column("title").await?[0], data("Low Tide", "Far Shore"));
    list.page(1).await?;
    list.show(data(20, 50)).await?;
    assert!(arrives_at(&c, data("page_size=20", "page_size=50")).await);
    list.sort_by(data("Title", "Year")).await?;
    assert_eq!(list.column("title").await?[0], data("Amber Field", "Salt Roads"));
    Ok(())
}

#[healing_locator::test]
async fn filters(c: Client) -> Result {
    let list = Site::open(&c).await?.books().await?;
    let (field, value) = data(("Title", "Tide"), ("Year", "1991"));
    list.filter(field, value).await?;
    assert!(arrives_at(&c, value).await);
    assert_eq!(list.column("title").await?, [data("Low Tide", "Night Ferry")]);
    list.reset_filters().await?;
    assert_eq!(list.tab().await?, "List (12)");
    Ok(())
}

#[healing_locator::test]
async fn shows_details(c: Client) -> Result {
    let list = Site::open(&c).await?.section("Authors").await?;
    let details = list.view(data("Bruno Keel", "Dev Okafor")).await?;
    assert_eq!(details.value(data("Email", "Name")).await?, data("bruno@example.org", "Dev Okafor"));
    details.narrow("Active").await?;
    assert_eq!(details.value("Active").await?, "False");
    assert_eq!(details.back_to_list().await?.tab().await?, "List (4)");
    Ok(())
}
