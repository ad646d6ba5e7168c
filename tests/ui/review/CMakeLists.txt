pantomo_tests(LINK pantomo_test_ui NEEDS pantomo-cli pantomo-engine)
find_program(PDFTOTEXT pdftotext)
target_compile_definitions(test-ui_review PRIVATE PANTOMO_PDFTOTEXT="${PDFTOTEXT}")

foreach(scale 1.5 2)
  add_test(NAME ui_review.scaled_${scale} COMMAND test-ui_review workspace_test clickOnAnEdgeHitsThePixelThatIsShownThere)
  set_tests_properties(ui_review.scaled_${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
endforeach()
