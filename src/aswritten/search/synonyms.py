"""Everyday words that mean the same at any gaming table. A book's own terms belong in its glossary.

Each entry is one meaning: German | English | French. It also lists irregular forms that no stemmer finds.
"""

_LINES = """
anfangen fängt beginnen begonnen starten Anfang Beginn | begin began start opens first_player | commencer
    débuter début départ
enden beenden Ende vorbei aufhören Schluss | end finish over stop | finir fin terminer achever cesser
dauern Dauer anhalten hält lange | last duration how_long remain | durer durée longtemps
zuerst erste vorher zuvor Vorrang | first before earlier priority | premier d'abord avant priorité
zuletzt letzte | last | dernier
danach nachher später anschließend | afterwards later | ensuite plus_tard
nächste folgende kommende | next following | prochain suivant
Reihenfolge dran am_Zug Zugfolge | order sequence whose_turn | ordre à_qui_le_tour
nochmal erneut wieder zweimal doppelt wiederholen zweite | again twice repeat second double | de_nouveau
    deux_fois second deuxième répéter refaire
hintereinander nacheinander in_Folge | in_a_row consecutive back_to_back | d'affilée de_suite consécutif
mehrere verschiedene unterschiedlich gemischt | several multiple different mixed various | plusieurs
    différent mixte multiple
gleich dieselbe derselbe dasselbe identisch Gleichstand unentschieden | same equal identical tie tied draw
    | identique égal égalité nul
höchstens maximal Maximum Obergrenze Limit bis_zu | maximum max limit cap at_most up_to | maximum maximal
    limite plafonné au_plus jusqu'à
mindestens minimal Minimum wenigstens | minimum at_least | minimum minimal au_moins
zusätzlich extra Bonus Zusatz | extra additional bonus | supplémentaire additionnel bonus en_plus
Abzug Malus Strafe minus | penalty malus minus punishment | malus pénalité sanction
übrig überzählig überschüssig Rest unverbraucht ungenutzt | leftover remaining excess rest spare unused
    unspent | restant reste excès surplus en_trop inutilisé
Hälfte halb halbieren | half halve | moitié demi divisé
verdoppeln doppelt | double | doubler
ganz komplett voll vollständig gesamt | whole entire full complete | entier complet totalité
allein einzeln separat getrennt eigene | alone single separate solo own | seul séparé distinct à_part
zusammen gemeinsam anschließen angeschlossen begleiten | together join attached accompany | ensemble
    rejoindre accompagner
wählen aussuchen entscheiden bestimmen Wahl | choose chose chosen pick decide select choice | choisir choix
    décider sélectionner
aufteilen verteilen zuteilen teilen | split divide share spread distribute allocate | répartir partager
    diviser distribuer
zählen gelten_als behandeln betrachten | count treat regard | compter considérer traiter
brauchen benötigen nötig Voraussetzung erfordern | need require prerequisite | besoin nécessaire exiger
kosten Kosten ausgeben bezahlen verbrauchen | cost spend spent pay price | coûter coût dépenser payer prix
kostenlos gratis umsonst frei | free | gratuit libre
behalten aufheben aufsparen mitnehmen übertragen | keep kept carry_over bank | garder conserver reporter
verlieren verloren verfallen einbüßen | lose lost forfeit lapse | perdre perdu perte
gewinnen gewonnen siegen Sieg Sieger | win won winner victory | gagner gagnant vainqueur victoire remporter
gelingen gelungen bestehen bestanden schaffen Erfolg | succeed success pass | réussir réussite succès
scheitern misslingen verpatzen fehlschlagen verfehlen daneben zu_kurz | fail miss fall_short botch | échouer
    échec rater manquer trop_court
ignorieren negieren aufheben umgehen verhindern | ignore negate cancel bypass prevent | ignorer annuler
    empêcher
verboten untersagt unzulässig | forbidden banned illegal prohibited | interdit défendu
Ausnahme außer ausgenommen | exception except unless | exception sauf excepté
automatisch sofort direkt | automatic instant outright immediately | automatique d'office immédiat
    sur_le_coup
senken verringern reduzieren sinken abziehen | reduce lower decrease subtract | réduire baisser diminuer
    soustraire
erhöhen steigen steigern addieren | raise increase add sum | augmenter ajouter additionner
würfeln Wurf Würfel werfen geworfen wirft | roll dice throw | lancer jet dé dés jeter
Test Probe Prüfung | test check | test épreuve
bewegen Bewegung laufen läuft gehen ziehen gezogen fahren | move movement walk go drive advance | déplacer
    déplacement mouvement bouger avancer marcher aller
rennen eilen sprinten hetzen spurten | run ran sprint rush hurry dash | courir course sprinter hâter foncer
    précipiter
stehen_bleiben stillstehen unbewegt stationär verharren | stand_still stationary stay_put motionless
    | immobile stationnaire sur_place bouge_pas
durchqueren passieren hindurch überqueren vorbei durchkommen | cross through pass past traverse | traverser
    franchir passer à_travers
betreten hinein rein reinpassen passen | enter fit go_into | entrer pénétrer rentrer
verlassen raus heraus lösen weggehen | leave left exit disengage break_off | quitter sortir désengager
fliehen flieht geflohen Flucht flüchten Fliehende Flüchtende weglaufen wegrennen abhauen Rückzug
    zurückziehen | flee fled flight retreat withdraw withdrawal fall_back run_away rout | fuir fuit fuite
    fuyard enfuir retraite repli replier déroute
entkommen entwischen davonkommen | escape get_away slip_away | échapper s'enfuir
verfolgen nachsetzen hinterher einholen eingeholt fangen erwischen | pursue pursuit chase catch caught
    run_down | poursuivre poursuite pourchasser rattraper
blockieren versperren abgeschnitten eingeschlossen umzingeln | block trapped cut_off surround | bloquer
    coincé encercler barrer
aufstellen Aufstellung platzieren stellen legen | deploy place set_up put | déployer placer poser mettre
fallen fällt herabfallen landen stürzen runter | fall fell land drop | tomber chute atterrir
Richtung wohin Weg | direction towards way | direction vers chemin
Entfernung Abstand Distanz weit nah nahe entfernt | distance far near close away | distance loin près proche
    éloigné
hinten hintere Reihe abseits | rear at_the_back back_rank | arrière derrière
Kontakt berühren anliegen angrenzend | contact touch adjacent | contact adjacent collé
sehen sieht gesehen Sicht sichtbar | see seen sight visible | voir voit vue visible
verstecken verbergen Deckung gedeckt Schutz | hide hidden cover shelter | cacher couvert abri abriter
schießen geschossen Schuss Schüsse feuern abfeuern ballern beschießen beschossen Beschuss | shoot shot fire
    blast_away | tirer tir tireur faire_feu canarder
schlagen schlägt zuschlagen hauen prügeln attackieren kämpfen Hieb | strike struck fight fought punch swing
    attack | frapper taper cogner combattre attaquer battre
zurückschlagen Gegenschlag wehren kontern | strike_back fight_back hit_back retaliate | riposter riposte
    répliquer
treffen trifft getroffen Treffer | hit | toucher touche atteindre
Ziel Opfer | target victim | cible victime
Wunde verwunden verletzen Schaden | wound hurt injure damage | blessure blesser dégâts dommages
töten tot sterben stirbt vernichten zerstören ausschalten auslöschen umbringen kaputt | kill dead die slay
    slain destroy wipe_out eliminate | tuer mort mourir meurt détruire éliminer anéantir
heilen Heilung verarzten genesen erholen Erste_Hilfe | heal recover cure medic bandage | soigner soin guérir
    récupérer
reparieren flicken ausbessern instandsetzen | repair fix mend | réparer arranger
abgenutzt Abnutzung Verschleiß Zustand beschädigt | worn wear condition | usé usure état abîmé
müde ermüden erschöpft Erschöpfung | tired fatigue weary exhaust | fatigué fatigue épuisé
helfen Helfer unterstützen Hilfe beistehen | help assist support aid | aider aide soutenir soutien appuyer
finden gefunden erbeuten plündern aufsammeln | find found loot pick_up | trouver piller ramasser
warten antworten abwesend fehlen offline Urlaub | wait reply respond absent missing offline holiday | attendre
    répondre absent manquer
Gegner Feind feindlich gegnerisch | enemy opponent foe hostile | ennemi adversaire adverse
Spieler Mitspieler | player | joueur
Schiedsrichter Spielleiter Spielleitung Schiri | judge referee umpire game_master | arbitre juge meneur
Figur Modell Miniatur Mann Männer Soldat Typ | model figure miniature guy man men trooper soldier | figurine
    modèle soldat homme gars
Einheit Trupp Truppe Gruppe Regiment | unit squad troop group regiment | unité escouade troupe groupe
    régiment
Held Anführer Hauptmann Kommandant Charakter Boss | hero leader captain commander character boss | héros
    chef capitaine commandant personnage
Ausrüstung Gegenstand Zeug | gear equipment item kit | équipement objet matériel
Nahkampfwaffe Schwert Axt Messer Klinge Keule | melee_weapon sword axe knife blade club | arme_de_mêlée épée
    hache couteau lame
Schusswaffe Gewehr Knarre Kanone | firearm gun rifle cannon | arme_à_feu fusil flingue canon
Rüstung Panzerung | armour armor | armure blindage
Verstärkung Nachschub Reserve | reinforcement reserve backup | renfort réserve
Eigenschaft Merkmal Sonderregel Schlüsselwort | trait property keyword quality | trait propriété
    caractéristique
Art Sorte Typ | kind type sort | genre type sorte
groß riesig breit | big large huge wide | grand gros large énorme
klein eng schmal | small narrow tight little | petit étroit
einsteigen aufsitzen aussteigen | embark board get_in get_back_in disembark | embarquer monter débarquer
gebunden verwickelt im_Nahkampf | engaged locked in_melee in_combat | engagé au_corps_à_corps en_mêlée
zielen gezielt anvisieren | aim aimed called_shot | viser visé ciblé
unbewaffnet ohne_Waffe waffenlos | unarmed no_weapon without_weapon | désarmé sans_arme
überschreiten außerhalb jenseits außer_Reichweite zu_weit | beyond exceed outside out_of_range too_far
    | dépasser au-delà hors_de_portée trop_loin
innerhalb in_Reichweite | within inside in_range | à_moins_de à_portée
Stellung Position Haltung | position stance posture | position posture
tragen Träger ausgerüstet | carry bearer wield equipped | porter porteur équipé
Wert Profil | value stat profile | valeur profil
Autor Verfasser geschrieben Text_von | author wrote written text_by | auteur écrit texte_de
Rand Kante | edge border | bord bordure
"""

SYNONYMS = [
    {
        language: tuple(words.split())
        for language, words in zip(("de", "en", "fr"), line.split("|"), strict=True)
    }
    for line in _LINES.strip().replace("\n    ", " ").splitlines()
]
"""An underscore stands for a space."""
