//! Page objects for a Flask-Admin site, written against release 1.5.8.

pub mod support;

use fantoccini::{Client, Locator, elements::Element, key::Key};
use healing_locator::healing_locator;
use support::{PATIENCE, Result, request, url};

const BRAND: &str = ".navbar a.brand";
const ACTIVE_TAB: &str = "ul.nav-tabs li.active a";
const SEARCH_BOX: &str = "form.search-form input[name='search']";
const SAVE: Locator = Locator::Css("input.btn-primary[value='Save']");

#[healing_locator]
async fn click(c: &Client, locator: Locator<'_>) -> Result {
    c.wait().at_most(PATIENCE).for_element(locator).await?.click().await
}

#[healing_locator]
async fn text(c: &Client, locator: Locator<'_>) -> Result<String> {
    c.wait().at_most(PATIENCE).for_element(locator).await?.text().await
}

pub struct Site<'a>(pub &'a Client);

#[healing_locator]
impl<'a> Site<'a> {
    pub async fn open(c: &'a Client) -> Result<Self> {
        request("GET", "/reset", "");
        c.goto(&url("/admin/")).await?;
        Ok(Self(c))
    }

    pub async fn name(&self) -> Result<String> {
        self.0.find(Locator::Css(BRAND)).await?.text().await
    }

    pub async fn current_section(&self) -> Result<String> {
        text(self.0, Locator::Css(".navbar-inner ul.nav > li.active > a")).await
    }

    pub async fn section(&self, name: &str) -> Result<List<'a>> {
        click(self.0, Locator::XPath(&format!("//div[@class='navbar-inner']//a[normalize-space()='{name}']"))).await?;
        Ok(List(self.0))
    }

    pub async fn books(&self) -> Result<List<'a>> {
        self.0.find(Locator::Css(".navbar li.dropdown > a.dropdown-toggle")).await?.click().await?;
        self.0.find(Locator::Css("ul.dropdown-menu a[href='/admin/book/']")).await?.click().await?;
        Ok(List(self.0))
    }

    pub async fn notice(&self) -> Result<String> {
        text(self.0, Locator::Css("div.alert.alert-success")).await
    }

    pub async fn dismiss_notice(&self) -> Result {
        self.0.find(Locator::Css(".alert a.close")).await?.click().await
    }
}

pub struct List<'a>(pub &'a Client);

#[healing_locator]
impl<'a> List<'a> {
    pub async fn tab(&self) -> Result<String> {
        text(self.0, Locator::Css(ACTIVE_TAB)).await
    }

    pub async fn create(&self) -> Result<Form<'a>> {
        click(self.0, Locator::LinkText("Create")).await?;
        Ok(Form(self.0))
    }

    pub async fn column(&self, name: &str) -> Result<Vec<String>> {
        self.0.wait().at_most(PATIENCE).for_element(Locator::Css("#no-more-tables table.model-list")).await?;
        let mut texts = Vec::new();
        for cell in self.0.find_all(Locator::Css(&format!("td.col-{name}"))).await? {
            texts.push(cell.text().await?);
        }
        Ok(texts)
    }

    async fn row(&self, key: &str) -> Result<Element> {
        let row = format!("//table[contains(@class,'model-list')]//tr[td[normalize-space()='{key}']]");
        self.0.wait().at_most(PATIENCE).for_element(Locator::XPath(&row)).await
    }

    pub async fn cell(&self, key: &str, heading: &str) -> Result<String> {
        self.row(key).await?.find(Locator::Css(&format!("td[data-title='{heading}']"))).await?.text().await
    }

    pub async fn edit(&self, key: &str) -> Result<Form<'a>> {
        self.row(key).await?.find(Locator::Css("a[title='Edit Record']")).await?.click().await?;
        Ok(Form(self.0))
    }

    pub async fn view(&self, key: &str) -> Result<Details<'a>> {
        let eye = format!("//tr[td[normalize-space()='{key}']]//span[contains(@class,'icon-eye-open')]");
        click(self.0, Locator::XPath(&eye)).await?;
        Ok(Details(self.0))
    }

    pub async fn delete(&self, key: &str) -> Result {
        self.row(key).await?.find(Locator::Css("button[title='Delete record']")).await?.click().await?;
        self.0.accept_alert().await
    }

    pub async fn tick(&self, key: &str) -> Result {
        self.row(key).await?.find(Locator::Css("input.action-checkbox")).await?.click().await
    }

    pub async fn delete_ticked(&self) -> Result {
        self.0.find(Locator::LinkText("With selected")).await?.click().await?;
        self.0.find(Locator::XPath("//ul[@class='dropdown-menu']/li/a[text()='Delete']")).await?.click().await?;
        self.0.accept_alert().await
    }

    pub async fn search(&self, words: &str) -> Result {
        self.0.find(Locator::Css(SEARCH_BOX)).await?.send_keys(&format!("{words}{}", Key::Enter)).await
    }

    pub async fn clear_search(&self) -> Result {
        click(self.0, Locator::Css(".search-form a.clear")).await
    }

    pub async fn empty_message(&self) -> Result<String> {
        text(self.0, Locator::Css("table.model-list td div.text-center")).await
    }

    pub async fn sort_by(&self, heading: &str) -> Result {
        click(self.0, Locator::Css(&format!("th.column-header a[title='Sort by {heading}']"))).await
    }

    pub async fn page(&self, number: u32) -> Result {
        click(self.0, Locator::XPath(&format!("//div[@class='pagination']//a[text()='{number}']"))).await
    }

    pub async fn current_page(&self) -> Result<String> {
        text(self.0, Locator::Css("div.pagination li.active a")).await
    }

    pub async fn show(&self, size: u32) -> Result {
        self.0.find(Locator::XPath("//a[@class='dropdown-toggle'][contains(., 'items')]")).await?.click().await?;
        self.0.find(Locator::LinkText(&format!("{size} items"))).await?.click().await
    }

    pub async fn export_address(&self) -> Result<Option<String>> {
        self.0.find(Locator::Css(".actions-nav a[title='Export']")).await?.attr("href").await
    }

    pub async fn filter(&self, field: &str, value: &str) -> Result {
        click(self.0, Locator::XPath("//a[contains(., 'Add Filter')]")).await?;
        click(self.0, Locator::XPath(&format!("//ul[contains(@class,'field-filters')]//a[text()='{field}']"))).await?;
        self.0.find(Locator::Css("#filter_form input.filter-val")).await?.send_keys(value).await?;
        self.0.find(Locator::Css("#filter_form .pull-right button.btn-primary")).await?.click().await
    }

    pub async fn reset_filters(&self) -> Result {
        click(self.0, Locator::LinkText("Reset Filters")).await
    }
}

pub struct Form<'a>(pub &'a Client);

#[healing_locator]
impl Form<'_> {
    pub async fn fill(&self, field: &str, value: &str) -> Result {
        let input = self.0.wait().at_most(PATIENCE).for_element(Locator::Css(&format!(".controls #{field}"))).await?;
        input.clear().await?;
        input.send_keys(value).await
    }

    pub async fn summarise(&self, summary: &str) -> Result {
        self.0.find(Locator::Id("summary")).await?.send_keys(summary).await
    }

    pub async fn activate(&self) -> Result {
        self.0.find(Locator::Id("active")).await?.click().await
    }

    pub async fn choose(&self, field: &str, option: &str) -> Result {
        self.0.find(Locator::Css(&format!("#s2id_{field} a.select2-choice"))).await?.click().await?;
        click(self.0, Locator::XPath(&format!("//div[@id='select2-drop']//li[normalize-space()='{option}']"))).await
    }

    pub async fn save(&self) -> Result {
        self.0.find(SAVE).await?.click().await
    }

    pub async fn save_and_add_another(&self) -> Result {
        self.0.find(Locator::Css("input[name='_add_another']")).await?.click().await
    }

    pub async fn save_and_stay(&self) -> Result {
        self.0.find(Locator::XPath("//input[@value='Save and Continue Editing']")).await?.click().await
    }

    pub async fn cancel(&self) -> Result {
        self.0.find(Locator::Css("form.form-horizontal a.btn-danger")).await?.click().await
    }

    pub async fn error(&self) -> Result<String> {
        text(self.0, Locator::Css(".control-group.error ul.input-errors li")).await
    }
}

pub struct Details<'a>(pub &'a Client);

#[healing_locator]
impl<'a> Details<'a> {
    pub async fn value(&self, label: &str) -> Result<String> {
        text(self.0, Locator::XPath(&format!("//table//td[b='{label}']/following-sibling::td"))).await
    }

    pub async fn narrow(&self, words: &str) -> Result {
        self.0.find(Locator::Id("fa_filter")).await?.send_keys(words).await
    }

    pub async fn back_to_list(&self) -> Result<List<'a>> {
        self.0.find(Locator::XPath("//ul[@class='nav nav-tabs']//a[text()='List']")).await?.click().await?;
        Ok(List(self.0))
    }
}
