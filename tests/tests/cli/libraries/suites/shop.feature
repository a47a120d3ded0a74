Feature: Account

  Scenario: Saving a profile (the usual way)
    Given the page profile
    And 2 visitors at once
    When I save
    And I click "#print"
    Then the title is printed

  Scenario: Saving an address
    Given the page address
    And 2 visitors at once
    When I save
    Then the title is saved
