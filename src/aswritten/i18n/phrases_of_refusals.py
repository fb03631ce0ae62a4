"""The wording of refusals, in English, German and French. The cause stands before `//`, the remedy after."""

_TAKES = ("It takes: {accepts}.", "Möglich ist: {accepts}.", "Valeurs possibles : {accepts}.")


def _of_value(english: str, german: str, french: str) -> tuple[str, str, str]:
    return f"{english} // {_TAKES[0]}", f"{german} // {_TAKES[1]}", f"{french} // {_TAKES[2]}"


REFUSALS: dict[str, tuple[str, str, str]] = {
    "no language": (
        "There is no language “{wanted}”. // The languages are: {languages}.",
        "Die Sprache „{wanted}“ gibt es nicht. // Zur Wahl stehen: {languages}.",
        "La langue « {wanted} » n'existe pas. // Les langues sont : {languages}.",
    ),
    "no book": (
        "There is no book “{book}”. // The books are: {books}.",
        "Es gibt kein Buch „{book}“. // Die Bücher sind: {books}.",
        "Il n'y a pas de livre « {book} ». // Les livres sont : {books}.",
    ),
    "no query": (
        "There is nothing to look for. // Give a few words, a paragraph's id or a rule's name.",
        "Es fehlt der Suchbegriff. // Möglich sind Wörter, die ID eines Absatzes oder ein Regelname.",
        "Il n'y a rien à chercher. // Donnez quelques mots, un identifiant ou le nom d'une règle.",
    ),
    "bad limit": (
        "The limit cannot be {limit}. // Give 1 or more.",
        "Die Anzahl kann nicht {limit} sein. // Möglich ist 1 oder mehr.",
        "La limite ne peut pas être {limit}. // Donnez 1 ou plus.",
    ),
    "no rule": (
        "There is no rule “{name}”. // {near}`aswritten cite` finds a rule from your own words.",
        "Es gibt keine Regel „{name}“. // {near}`aswritten cite` findet Regeln anhand eigener Worte.",
        "Il n'y a pas de règle « {name} ». // {near}`aswritten cite` trouve une règle d'après vos mots.",
    ),
    "several rules": (
        "“{name}” stands for several rules. // Name one:\n{rules}",
        "„{name}“ steht für mehrere Regeln. // Zur Wahl stehen:\n{rules}",
        "« {name} » désigne plusieurs règles. // Choisissez :\n{rules}",
    ),
    "no rule on paragraph": (
        "No rule rests on {id}. // `aswritten cite {id}` shows the paragraph.",
        "Keine Regel stützt sich auf {id}. // `aswritten cite {id}` zeigt den Absatz.",
        "Aucune règle ne repose sur {id}. // `aswritten cite {id}` montre le paragraphe.",
    ),
    "no reading": (
        "There is no reading “{name}”. // {near} Write Question.READING, as an answer shows it.",
        "Es gibt keine Lesart „{name}“. // {near} Die Form ist Frage.LESART, wie in der Antwort.",
        "Il n'y a pas de lecture « {name} ». // {near} Écrivez Question.LECTURE, comme dans la réponse.",
    ),
    "two readings": (
        "Two readings of {question} are given. // Keep one.",
        "Für {question} sind zwei Lesarten angegeben. // Nur eine kann gelten.",
        "Deux lectures de {question} sont données. // Gardez-en une.",
    ),
    "too many readings": (
        "The open questions combine in more than {limit} ways. // Settle some in rulings.toml.",
        "Die offenen Fragen ergeben über {limit} Kombinationen. // rulings.toml kann einige festlegen.",
        "Les questions ouvertes donnent plus de {limit} combinaisons. // Tranchez-en dans rulings.toml.",
    ),
    "no equals sign": (
        "“{words}” is not a fact. // Write each as fact=value. The facts are: {facts}.",
        "„{words}“ ist keine Angabe. // Die Form ist Angabe=Wert. Die Angaben sind: {facts}.",
        "« {words} » n'est pas une donnée. // Écrivez donnée=valeur. Les données sont : {facts}.",
    ),
    "no fact": (
        "The rule has no fact “{name}”. // {near} Its facts are: {facts}.",
        "Die Regel kennt keine Angabe „{name}“. // {near} Ihre Angaben sind: {facts}.",
        "La règle n'a pas de donnée « {name} ». // {near} Ses données sont : {facts}.",
    ),
    "ambiguous": (
        "“{typed}” can mean several things. // Write one of: {choices}.",
        "„{typed}“ ist mehrdeutig. // Zur Wahl stehen: {choices}.",
        "« {typed} » est ambigu. // Choisissez parmi : {choices}.",
    ),
    "given twice": (
        "{fact} is given twice. // Give it once.",
        "{fact} ist doppelt angegeben. // Nur ein Wert kann gelten.",
        "{fact} est donné deux fois. // Ne le donnez qu'une fois.",
    ),
    "bad choice": (
        "{fact} cannot be “{value}”. // {near} The choices are: {choices}.",
        "{fact} kann nicht „{value}“ sein. // {near} Zur Wahl stehen: {choices}.",
        "{fact} ne peut pas valoir « {value} ». // {near} Les choix sont : {choices}.",
    ),
    "bad value": _of_value(
        "{fact} cannot be “{value}”.",
        "{fact} kann nicht „{value}“ sein.",
        "{fact} ne peut pas valoir « {value} ».",
    ),
    "out of range": _of_value(
        "{fact}={value} is out of range.",
        "{fact}={value} liegt außerhalb des Bereichs.",
        "{fact}={value} est hors limites.",
    ),
    "not whole": _of_value(
        "{fact}={value} is not a whole number.",
        "{fact}={value} ist keine ganze Zahl.",
        "{fact}={value} n'est pas un entier.",
    ),
    "wrong unit": _of_value(
        "{fact}={value} has the wrong unit: the rule measures in “{unit}”.",
        "{fact}={value} hat die falsche Einheit: Die Regel misst in „{unit}“.",
        "{fact}={value} n'a pas la bonne unité : la règle mesure en « {unit} ».",
    ),
    "no unit": _of_value(
        "{fact}={value} has a unit or a sign after it, and this fact has none.",
        "{fact}={value} hat eine Einheit oder einen Zusatz; diese Angabe hat keine.",
        "{fact}={value} porte une unité ou un signe ; cette donnée n'en a pas.",
    ),
    "no dice": _of_value(
        "{fact}={value}: the text gives no die for this.",
        "{fact}={value}: Der Text nennt dafür keinen Würfel.",
        "{fact}={value} : le texte n'indique aucun dé pour cela.",
    ),
    "other dice": _of_value(
        "{fact}={value}: the text gives other dice.",
        "{fact}={value}: Der Text nennt andere Würfel.",
        "{fact}={value} : le texte indique d'autres dés.",
    ),
    "bad set": _of_value(
        "{fact}={value} must name each member, once.",
        "{fact}={value} muss jeden Eintrag genau einmal nennen.",
        "{fact}={value} doit nommer chaque élément, une seule fois.",
    ),
    "thousands": (
        "{fact}={value} could be thousands or a decimal. // Leave out the separator, or the last zeros.",
        "{fact}={value} kann Tausender oder Dezimalzahl sein. // Bitte ohne Trennzeichen oder Endnullen.",
        "{fact}={value} : milliers ou décimales ? // Ôtez le séparateur, ou les derniers zéros.",
    ),
    "unclear comma": (
        "In {fact}={value}, a comma could be a decimal one. // Separate with `;`: '2,5;3' or '2,5;'.",
        "In {fact}={value} kann ein Dezimalkomma stehen. // `;` trennt eindeutig: '2,5;3' oder '2,5;'.",
        "Dans {fact}={value}, la virgule peut être décimale. // Séparez par `;` : '2,5;3' ou '2,5;'.",
    ),
    "bad length": (
        "{fact} cannot have {count} entries. // It takes {lengths}.",
        "{fact} kann nicht {count} Einträge haben. // Möglich sind {lengths}.",
        "{fact} ne peut pas avoir {count} éléments. // Il en faut {lengths}.",
    ),
    "odds need facts": (
        "The odds turn on facts for which the text gives no die. // Add:\n{facts}",
        "Die Chancen hängen von Angaben ab, für die der Text keinen Würfel nennt. // Es fehlen:\n{facts}",
        "Les chances dépendent de données pour lesquelles le texte n'indique aucun dé. // Ajoutez :\n{facts}",
    ),
    "too many cases": (
        "These dice make {count} cases, and the limit is {limit}. // Give the result of some of them.",
        "Diese Würfel ergeben {count} Fälle; die Grenze ist {limit}. // Bitte einige Würfe vorgeben.",
        "Ces dés donnent {count} cas ; la limite est de {limit}. // Indiquez le résultat de certains.",
    ),
    "save needs facts": (
        "An example needs every fact, so nothing was saved. // Add: {facts}.",
        "Ein Beispiel braucht alle Angaben; nichts wurde gespeichert. // Es fehlen: {facts}.",
        "Un exemple exige toutes les données ; rien n'a été enregistré. // Ajoutez : {facts}.",
    ),
    "save needs project": (
        "The bundled books cannot be changed. // Make a copy with `aswritten init DIR --book ID`.",
        "Mitgelieferte Bücher sind unveränderlich. // `aswritten init DIR --book ID` legt eine Kopie an.",
        "Les livres fournis ne sont pas modifiables. // Faites une copie : `aswritten init DIR --book ID`.",
    ),
    "two formats": (
        "--json and --format exclude each other. // Keep one.",
        "--json und --format schließen sich aus. // Nur eines kann gelten.",
        "--json et --format s'excluent. // Gardez-en un.",
    ),
}
