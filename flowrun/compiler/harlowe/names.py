"""The macros that Harlowe has, by their names without - and _."""

import re

# Those that only change how things look or sound. A changer among them needs a hook.
CHANGERS = re.compile(
    r"(text)?(colou?r|style|size|rotate[xyz]?|indent)|font|align|b4r.*|border.*|bg|background|css|opacity|cornerradius"
    r"|(float)?box|button|(char|line|link|hover)style|t8n.*|transition.*|enchantin|collapse|action|testtrue"
)
STYLING = re.compile(
    rf"{CHANGERS.pattern}|enchant|change|animate|scroll|(master|)(track|audio)|playlist|group|new(track|playlist|group)"
    r"|metadata|rgba?|hsla?|lcha?|gradient|stripes|stop|debug|mock(turns|visits)|ignore"
)
KNOWN = re.compile(
    r"(link|click|mouseover|mouseout|icon|checkbox|dm|data|str|pattern|verbatim|v6m|forceinput|input|current|test)\w*"
    r"|p(before|either|end|ins|insensitive|many|not|notbefore|opt|optional|start)?|(all|some|none)?pass|(append|prepend|replace)(with)?"
    r"|a|abs|after|aftererror|alert|altered|array|assert|assertexists|ceil|complement|cond|confirm|cos|count|cyclinglink"
    r"|dialog|digitformat|display|dropdown|ds|either|else|elseif|error|event|exclusivity|exp|find|floor|folded|for"
    r"|forget(undos|visits)|goto|gotourl|hidden|hide|history|hook|hooksnamed|if|interlaced|joined|live|loadgame|log|log10"
    r"|log2|loop|lower(case|first)|macro|max|meter|min|mix|monthday|more|move|nth|num|number|openstorylets|openurl"
    r"|out|outdata|output|outputdata|pageurl|palette|partial|passages?|permutations|plural|pow|print|prompt|put|random"
    r"|range|redirect|reload|repeated|replaced|rerun|restart|reversed|rotated|rotatedto|round|savedgames|savegame|seed"
    r"|seqlink|sequencelink|set|show|shuffled|sign|sin|sorted|source|split|splitted|sqrt|storylet|subarray|substring|tan"
    r"|text|trimmed|trunc|undo|unique|unless|unpack|upper(case|first)|urgency|visited|weekday|words"
)
