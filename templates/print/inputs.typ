// What flowrun hands to a template.
#let doc = json(bytes(sys.inputs.document))
#let (fonts, heading-fonts) = json(bytes(sys.inputs.fonts))

#let anchor(number) = label("step" + str(number))
