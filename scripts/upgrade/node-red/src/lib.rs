//! Page objects for the Node-RED editor, written against release 0.20.8.

pub mod support;

use std::time::Duration;

use fantoccini::{
    Client, Locator,
    actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction},
    elements::Element,
};
use healing_locator::healing_locator;
use support::{PATIENCE, Result, request, url};

const DEPLOY: Locator = Locator::Id("btn-deploy");
const MENU: Locator = Locator::Id("btn-sidemenu");
const PALETTE_FILTER: &str = "#palette-search input";
const TRAY_TITLE: &str = ".editor-tray-breadcrumbs li";

/// Trays and menus slide.
async fn let_it_slide() {
    tokio::time::sleep(Duration::from_millis(700)).await;
}

async fn point_at(c: &Client, element: Element, clicks: usize) -> Result {
    let to = PointerAction::MoveToElement { element, duration: None, x: 0.0, y: 0.0 };
    let mut mouse = MouseActions::new("mouse".into()).then(to);
    for _ in 0..clicks {
        mouse = mouse.then(PointerAction::Down { button: MOUSE_BUTTON_LEFT });
        mouse = mouse.then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
    }
    c.perform_actions(mouse).await?;
    let_it_slide().await;
    Ok(())
}

#[healing_locator]
async fn shown(c: &Client, locator: Locator<'_>) -> Result<Element> {
    c.wait().at_most(PATIENCE).for_element(locator).await
}

#[healing_locator]
async fn click(c: &Client, locator: Locator<'_>) -> Result {
    c.find(locator).await?.click().await?;
    let_it_slide().await;
    Ok(())
}

pub struct Editor<'a>(pub &'a Client);

#[healing_locator]
impl<'a> Editor<'a> {
    pub async fn open(c: &'a Client) -> Result<Self> {
        request("POST", "/flows", include_str!("../flows.json"));
        c.goto(&url("/")).await?;
        c.wait().for_element(Locator::Id("n1")).await?;
        let_it_slide().await;
        Ok(Self(c))
    }

    pub async fn product(&self) -> Result<String> {
        self.0.find(Locator::Css("#header span.logo")).await?.text().await
    }

    pub async fn deploy(&self) -> Result {
        click(self.0, DEPLOY).await
    }

    pub async fn restart_flows(&self) -> Result {
        click(self.0, Locator::Id("btn-deploy-options")).await?;
        click(self.0, Locator::Id("deploymenu-item-reload")).await
    }

    pub async fn notice(&self) -> Result<String> {
        shown(self.0, Locator::Css("#notifications .notification")).await?.text().await
    }

    fn tab(name: &str) -> String {
        format!("#workspace-tabs a[title='{name}']")
    }

    pub async fn switch_to(&self, flow: &str) -> Result {
        click(self.0, Locator::Css(&Self::tab(flow))).await
    }

    pub async fn current_flow(&self) -> Result<String> {
        self.0.find(Locator::Css("#workspace li.red-ui-tab.active")).await?.text().await
    }

    pub async fn add_flow(&self) -> Result {
        click(self.0, Locator::Css(".red-ui-tab-button.red-ui-tabs-add a")).await
    }

    pub async fn edit_flow(&self, name: &str) -> Result<Tray<'a>> {
        point_at(self.0, self.0.find(Locator::Css(&Self::tab(name))).await?, 2).await?;
        Ok(Tray(self.0))
    }

    pub async fn edit_node(&self, name: &str) -> Result<Tray<'a>> {
        let node = format!("//*[contains(@class,'nodegroup')][*[text()='{name}']]");
        point_at(self.0, shown(self.0, Locator::XPath(&node)).await?, 2).await?;
        Ok(Tray(self.0))
    }

    pub async fn inject(&self, id: &str) -> Result {
        click(self.0, Locator::Css(&format!("#{id} .node_button_button"))).await
    }

    pub async fn zoom_in(&self) -> Result {
        click(self.0, Locator::Id("btn-zoom-in")).await
    }

    pub async fn zoom_out(&self) -> Result {
        click(self.0, Locator::Id("btn-zoom-out")).await
    }

    pub async fn reset_zoom(&self) -> Result {
        click(self.0, Locator::Css("#workspace-footer #btn-zoom-zero")).await
    }

    pub async fn node_width(&self, id: &str) -> Result<f64> {
        Ok(self.0.find(Locator::Id(id)).await?.rectangle().await?.2)
    }

    pub async fn search(&self, words: &str) -> Result<String> {
        click(self.0, MENU).await?;
        click(self.0, Locator::LinkText("Search flows")).await?;
        self.0.find(Locator::Css("#red-ui-search input")).await?.send_keys(words).await?;
        let_it_slide().await;
        shown(self.0, Locator::Css("#search-result-list .red-ui-search-result-node-type")).await?.text().await
    }

    pub async fn open_first_result(&self) -> Result {
        click(self.0, Locator::Css("a.red-ui-search-result")).await
    }

    pub async fn export_all(&self) -> Result<String> {
        click(self.0, MENU).await?;
        point_at(self.0, self.0.find(Locator::Id("menu-item-export")).await?, 0).await?;
        click(self.0, Locator::Id("menu-item-export-clipboard")).await?;
        click(self.0, Locator::Id("export-range-full")).await?;
        click(self.0, Locator::XPath("//span[@id='export-format-group']/a[text()='formatted']")).await?;
        let exported = self.0.find(Locator::Id("clipboard-export")).await?.prop("value").await?;
        click(self.0, Locator::Id("clipboard-dialog-cancel")).await?;
        Ok(exported.unwrap_or_default())
    }

    pub async fn import_as_new_flow(&self, json: &str) -> Result {
        click(self.0, MENU).await?;
        point_at(self.0, self.0.find(Locator::Id("menu-item-import")).await?, 0).await?;
        click(self.0, Locator::Id("menu-item-import-clipboard")).await?;
        self.0.find(Locator::Css("textarea#clipboard-import")).await?.send_keys(json).await?;
        click(self.0, Locator::Id("import-tab-new")).await?;
        click(self.0, Locator::Id("clipboard-dialog-ok")).await?;
        // The nodes hang on the pointer until they are put down.
        click(self.0, Locator::Id("chart")).await
    }

    pub async fn settings(&self) -> Result<Tray<'a>> {
        click(self.0, MENU).await?;
        click(self.0, Locator::Id("menu-item-user-settings")).await?;
        Ok(Tray(self.0))
    }
}

pub struct Palette<'a>(pub &'a Client);

#[healing_locator]
impl Palette<'_> {
    pub async fn filter(&self, words: &str) -> Result {
        self.0.find(Locator::Css(PALETTE_FILTER)).await?.send_keys(words).await?;
        let_it_slide().await;
        Ok(())
    }

    pub async fn clear_filter(&self) -> Result {
        click(self.0, Locator::Css("#palette .red-ui-searchBox-container a")).await
    }

    pub async fn node(&self, kind: &str) -> Result<Element> {
        self.0.find(Locator::Id(&format!("palette_node_{kind}"))).await
    }

    pub async fn toggle(&self, category: &str) -> Result {
        click(self.0, Locator::Id(&format!("palette-header-{category}"))).await
    }

    pub async fn collapse_all(&self) -> Result {
        click(self.0, Locator::Id("palette-collapse-all")).await
    }

    pub async fn expand_all(&self) -> Result {
        click(self.0, Locator::Id("palette-expand-all")).await
    }
}

pub struct Sidebar<'a>(pub &'a Client);

#[healing_locator]
impl Sidebar<'_> {
    pub async fn show(&self, tab: &str) -> Result {
        click(self.0, Locator::Id(&format!("red-ui-tab-{tab}-link-button"))).await
    }

    pub async fn payload(&self) -> Result<String> {
        shown(self.0, Locator::Css(".debug-message .debug-message-payload")).await?.text().await
    }

    pub async fn topic(&self) -> Result<String> {
        self.0.find(Locator::Css("span.debug-message-topic")).await?.text().await
    }

    pub async fn clear(&self) -> Result {
        click(self.0, Locator::Id("debug-tab-clear")).await
    }

    pub async fn text(&self) -> Result<String> {
        self.0.find(Locator::Id("sidebar-content")).await?.text().await
    }
}

pub struct Tray<'a>(pub &'a Client);

#[healing_locator]
impl Tray<'_> {
    pub async fn title(&self) -> Result<String> {
        shown(self.0, Locator::Css(TRAY_TITLE)).await?.text().await
    }

    pub async fn set(&self, property: &str, value: &str) -> Result {
        let field = shown(self.0, Locator::Id(&format!("node-input-{property}"))).await?;
        field.clear().await?;
        field.send_keys(value).await
    }

    pub async fn method(&self, method: &str) -> Result {
        self.0.find(Locator::Css("#dialog-form select#node-input-method")).await?.select_by_value(method).await
    }

    pub async fn done(&self) -> Result {
        click(self.0, Locator::Css(".editor-tray-toolbar button.primary")).await
    }

    pub async fn cancel(&self) -> Result {
        click(self.0, Locator::Id("node-dialog-cancel")).await
    }

    pub async fn delete(&self) -> Result {
        click(self.0, Locator::XPath("//div[@class='editor-tray-toolbar']/button[text()='Delete']")).await
    }

    pub async fn option(&self, name: &str) -> Result<Element> {
        shown(self.0, Locator::Id(&format!("user-settings-view-{name}"))).await
    }

    pub async fn page(&self, name: &str) -> Result {
        click(self.0, Locator::XPath(&format!("//ul[@id='user-settings-tabs']//a[@title='{name}']"))).await
    }

    pub async fn shortcut_filter(&self) -> Result<Element> {
        self.0.find(Locator::Id("user-settings-tab-keyboard-filter")).await
    }
}
