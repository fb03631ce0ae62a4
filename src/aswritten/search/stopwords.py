"""Lists what search knows of languages: words without a topic, inflections, number words, and stemmers."""

FILLERS = {
    "de": """
        aber alle als also am an auch auf aus bei beim bekommt bekomme bekommen bin bis bitte da dabei
        damit dann darf darfst das dass dem den denn der des die dies diese diesem diesen dieser dieses
        doch dort du durch dürfen duerfen eigentlich ein eine einem einen einer eines er es etwas für
        fuer fur gelten genau gibt gilt habe haben hat hier ich ihm ihn ihr ihre ihrem ihren ihrer im in
        ins ist kann kannst können koennen konnen kriege kriegt macht man mein meine meinem meinen
        meiner meines mich mir mit muss müssen muessen noch ob oder passiert regel regeln schon sein
        seine seinem seinen seiner sich sie sind so soll um und uns vom von wann warum was welche
        welchem welchen welcher welches wem wen wenn wer werden wie wieviel wieviele viel viele wir wird
        wo wurde zu zum zur funktioniert bedeutet bringt""",
    "en": """
        a about allowed am an and any are as at be been being but by can could did do does doing for
        from get gets got had happen happens has have he her his how i if in into is it its may me much
        many must my of on or our rule rules s she should so some still t than that the their them then
        there these they this those to us was we were what when where whether which while who why will
        with would you your work works aren didn doesn isn ll re ve wasn him himself herself itself myself
        ourselves themselves yourself""",
    "fr": """
        a à ai as au aux avec avoir c ça ce cela celle celui ces cet cette combien comment d dans de des
        doit dois doivent donc dont du elle elles en encore est et être etre faire fait faut il ils j je
        l la le les leur leurs lorsque lorsqu lui m ma me mes mon n ne nos notre nous on ont ou où par
        passe peut peuvent peux pour pourquoi puis qu quand que quel quelle quelles quels qui quoi règle
        règles regle regles s sa se ses si son sont suis sur t ta te tes ton tu un une vos votre vous y
        fonctionne""",
}
"""Search ignores these words. They are matched with their accents, so that `dés` is not lost with `des`."""

WEAK_WORDS = {
    "de": """
        andere anderen anderer anderes beide beiden einfach etwa ganz gegen gemacht gerade immer jede jeden
        jeder jedes jetzt kein keine keinen kommen komme kommt machen mal mehr nach nicht nur nutzen benutzen
        ohne selbst stehen steht trotzdem über unter verwenden vor während wirklich zwischen""",
    "en": """
        after against all already also another before both each even every give gives giving go goes
        just make makes more no not now off one only other out own really take takes two under up use using
        without actually anybody anyone anything away back don down else ever good guy keep let like lot
        nobody over people person right same somebody someone something stuff super thing things too try very
        want way well whole""",
    "fr": """
        alors après aussi autre autres avant chaque ci contre déjà donne donner droit entre laquelle lequel
        même non pas pendant permis plus possible prendre prend sans seulement sous toujours tous tout toute
        toutes trop utiliser""",
}
"""These words count for little, since they seldom name the topic."""

ENDINGS = "s: es: ies:y ed: ed:e ied:y ing: ing:e er: er:e ier:y est: est:e iest:y ly: ily:y ally:"
"""What English adds to a word, and after the colon what that replaces."""

IRREGULAR = """
    bear:borne beat:beaten become:became begin:began,begun bend:bent bind:bound bite:bitten bleed:bled
    blow:blew,blown break:broke,broken bring:brought build:built buy:bought catch:caught child:children
    choose:chose,chosen come:came deal:dealt die:dying dig:dug draw:drew,drawn drink:drank,drunk
    drive:drove,driven dwarf:dwarves eat:ate,eaten elf:elves fall:fell,fallen feed:fed feel:felt fight:fought
    find:found flee:fled fly:flew,flown foot:feet forget:forgot,forgotten freeze:froze,frozen give:gave,given
    go:went,gone,goes grow:grew,grown half:halves hang:hung hear:heard hide:hid,hidden hold:held keep:kept
    knife:knives know:knew,known lead:led lie:lying lose:lost make:made man:men mean:meant meet:met mouse:mice
    pay:paid ride:rode,ridden rise:risen run:ran say:said see:saw,seen seek:sought sell:sold send:sent
    shake:shook,shaken shelf:shelves shoot:shot sing:sang,sung sink:sank,sunk sit:sat slay:slew,slain
    sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck strike:struck
    swim:swam swing:swung take:took,taken teach:taught tell:told thief:thieves think:thought
    throw:threw,thrown tooth:teeth wake:woke,woken wear:wore,worn win:won wolf:wolves woman:women
    write:wrote,written"""
"""English words, each with the forms that no ending explains."""

NUMBER_WORDS = {
    "2": "zwei two deux",
    "3": "drei three trois",
    "4": "vier four quatre",
    "5": "fünf five cinq",
    "6": "sechs six",
    "7": "sieben seven sept",
    "8": "acht eight huit",
    "9": "neun nine",
    "10": "zehn ten dix",
    "12": "zwölf twelve douze",
}

STEMMERS = {
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
"""Snowball's name for each language code. Other languages are searched without stemming."""
