Feature: Shop

  Scenario: Buying a fern
    Given I am on "/fern"
    When I add it to the basket
    Then I read "One fern is in your basket."

  Scenario Outline: Opening a tab
    Given I am on "/fern"
    When I click "<tab>"
    Then I read "<text>"

    Examples:
      | tab          | text                         |
      | #tab-care    | Keep the soil damp.          |
      | #tab-reviews | Five stars from most buyers. |
