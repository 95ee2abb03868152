// One drawing on a page of its own size, to be turned into pixels.
#import "inputs.typ": doc, fonts
#set page(width: auto, height: auto, margin: 0pt)
#set text(font: fonts)
#image(bytes(doc.svg), format: "svg", width: doc.width * 1pt)
