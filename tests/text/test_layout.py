"""Paragraphs and sentences. In the cases, | marks the start of a sentence and ¶ that of a paragraph."""

import re
import subprocess
import sys
import textwrap

import pytest
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from rst_from_scratch.models import english
from rst_from_scratch.text.any_language import AnyLanguage
from rst_from_scratch.trees.document import Document

LONG = "The river rose because it rained on the hills above the town, and Anna Lee saw it. " * 3


@pytest.mark.parametrize(
    "marked",
    [
        "Hello",
        "no full stop at all",
        "It rained. |We left! |Why? |Nobody knows",
        "it rained. |we left.",
        "Dr. J. K. Lee left the U.S. Army at 5 p.m. on Jan. 3. |We stayed.",
        "We flew to the U.S. |Then it rained.",
        "We read the 3. edition in 1999. |Then we left.",
        "See No. 5 in the Epis. church, e.g. The Flood.",
        "“Stop!” Anna said. |“Why?” he asked. |“It rose.” |We left (at last.) |Then it rained.",
        "It rose.[3][4] |We left.",
        "Well... then we left... |Then it rained.",
        "Open main.py at www.example.org/a.B now.|Then stop.",
        "下雨了。|我们走了！|好",
        "下雨了。|“走吧。”|“好。”|他涨了３．５米｡|完",
        "Անձրեւ եկաւ։ |Գացինք։ |بارش ہوئی۔ |ہم گئے۔ |မိုးရွာသည်။ |ပြန်သည်။ |Why‽ |No",
        "« Il pleut. » |Nous partons.",
        '"it is late." |"so go home." |"not yet!" |"why?" he asked.',
        "It stopped. 😀😀 |We left! 👍🏽 |we ran. :) |Then it rose.🌧️|We ran. |👉Look",
        "The Flood\n¶It rained. |We left.\n¶Then it stopped.",
        "The Flood\n\n \n¶It rained.",
        "The Flood\n=========\n¶It rained.",
        "# The flood\n¶it rained.",
        "We need:\n¶- a boat\n¶- two oars that are\n  long enough\n¶1. Row. |Then rest.\n¶2. Stop",
        "apples\n¶pears\n¶plums",
        "Dear Ms. Lee,\n¶We left.",
        "The council met on Tuesday to hear the plan that Mayor\nAnna Lee had made.",
        "It rained.\n|We left.\n\n¶It rose.\n|We ran.\n\n¶It fell.",
        "It rained so hard that the\nriver rose and we all left.\n  ¶Then it stopped and we all\ncame back.",
    ],
)
def test_raw_text(preprocessor, marked):
    text = re.sub("[|¶]", "", marked)
    edus = preprocessor.sentences(text).edus
    for before, edu in reversed(list(zip(edus, edus[1:]))):
        text = text[: edu.start] + ("|" if edu.paragraph == before.paragraph else "¶") + text[edu.start :]
    assert text == marked


@pytest.mark.parametrize(
    "marked",
    [
        "Tea calms people.7 |Coffee wakes them.²¹ |Water does neither.",
        "Tea calms people.3,4 |Coffee wakes them.5–9 |Milk helps.¹,² |Water does not.†",
        "She wrote “it works.”14 |Nobody agreed (at first).2 |Why?3 |Ask her.",
        "Tea calms people.[3, 4] |Coffee wakes them.[a][5-7] |Milk helps.[^2] |So do oats.[citation needed]",
        "Tea calms people.(8) |Coffee wakes them. ⁹ |Milk helps.",
        "It was shown by Lee et al.4 |The rest is known.",
        "Tea calms people. |12 of them slept. |¹³C was used.",
        "It weighs 2.5 Newtons and runs on version 3.11 Beta.",
        "He joined Res. & Devel. in the spring.",
        "The govt. office and the Environmtl. agency close at 5 min. past six.",
        "Yields fell (12% vs. 15%; Extd. Data Tab. 4). |Prices rose [cf. Append. B].",
        "The rates are in Suppl. Table 2 and in Tab. 3 of Ref. 12.",
        "It is in J. Biol. Chem. 12 and in Proc. Natl. Acad. Sci. too.",
        "We met Anna. |Bob came later. |We flew to Paris. |20 people came.",
        "We left. |(It rained. |Nobody minded.) |Then it stopped.",
        "We left (it rained. |Nobody minded.",
        "Call threading.Thread or System.Console.Write or Path.Is.File here.",
        "It is in string.py, in Lib.Text.Write and in lexer.Tokenizer too.",
        "**Warning.** |It is hot. |***Stop.*** |We did! 👍",
    ],
)
def test_footnotes_abbreviations_and_code(marked):
    edus = english()[0].sentences(marked.replace("|", "")).edus
    assert " |".join(edu.text for edu in edus) == marked


def test_a_missing_space_after_a_stop():
    marked = "We left at night.|Anna drove to Rome.|Everyone slept until 1990.|Maybe not?|Nobody knows."
    edus = english()[0].sentences(marked.replace("|", "")).edus
    assert "|".join(edu.text for edu in edus) == marked


@pytest.mark.parametrize("width", [30, 41, 60, 72, 100])
@pytest.mark.parametrize("line_break", ["\n\n", "\r\n\r\n", " \n \n"])
def test_double_spacing_changes_nothing(preprocessor, width, line_break):
    def layout(text):
        return [(edu.paragraph, edu.text.split()) for edu in preprocessor.sentences(text).edus]

    paragraphs = ["The Flood", LONG + "So.", "“Run!”", "“Where?”", LONG]
    clean = layout("\n\n".join(paragraphs))
    for gap in ("\n", "\n\n"):
        wrapped = gap.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
        assert layout(wrapped.replace("\n", line_break)) == clean


def test_double_spacing_is_seen_among_many_paragraphs_of_one_line(preprocessor):
    paragraphs = [LONG, *["Will the bridge be open again by Monday?"] * 20]
    text = "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in paragraphs)
    assert preprocessor.sentences(text.replace("\n", "\n\n")).edus[-1].paragraph == 20


@pytest.mark.parametrize(
    "paragraphs",
    [
        "The river rose on Monday night.|The bridge was shut by Tuesday.|Nobody was hurt in the flood.",
        '"are you coming along with us tonight?"|"only if the rain has stopped."|"then stay where you are."',
        "Bring these.|- a pair of boots that keep out the rain|- a map of the paths along the river|- tea",
        "Bring these.|warm socks|a map of the paths along the river|two oars|some bread and cheese|tea",
        "hi are you coming along with us tonight|only if the rain has stopped by then|ok see you at the gate",
        f"What the council knew about the river|{LONG}|What it plans to do in the spring|eBay sells boats.",
        "The river climbs the meadow in the night|And lays its silver down along the|Road we used to walk.",
        "the river climbs the meadow in the night,|and lays its silver down along the lane;|"
        "the cattle stand and wait for morning light|while all the hills are hidden by the rain.",
        "all night|the river climbed the long meadow behind our house|and we|slept on as if nothing|moved.",
    ],
)
def test_short_paragraphs_dialogue_lists_headings_and_verse_stay_apart(preprocessor, paragraphs):
    edus = preprocessor.sentences(paragraphs.replace("|", "\n\n")).edus
    assert edus[-1].paragraph == paragraphs.count("|")


def test_full_stops_in_doubt_are_judged_as_punkt_judges_them():
    splitter = english()[0].splitter
    learned = PunktParameters()
    learned.abbrev_types = {"etc"}
    learned.sent_starters = set(splitter.starters)
    learned.ortho_context.update(splitter.cases)
    punkt = PunktSentenceTokenizer(learned)
    for word in filter(str.isalpha, list(splitter.cases)[::10]):
        for after in word.title(), word:
            expected = punkt.text_contains_sentbreak(f"etc. {after}")
            assert splitter.ends_between(["Take", "etc."], [after]) == expected, after


def test_parsing_does_not_import_nltk():
    program = "import sys, rst_from_scratch as rst; rst.parse('Tea etc. Then we left.'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"nltk", "regex"} & set(modules.stdout.split())


@pytest.mark.parametrize("width", [30, 41, 60, 72, 83, 100])
def test_wrapping_changes_nothing(preprocessor, width):
    def layout(text):
        return [(edu.paragraph, edu.text.split()) for edu in preprocessor.sentences(text).edus]

    paragraphs = ["The Flood", LONG, LONG, LONG]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert layout(wrapped) == layout("\n".join(paragraphs)) == layout("\n\n".join(paragraphs))
    assert [paragraph for paragraph, _ in layout(wrapped)] == [0, 1, 1, 1, 2, 2, 2, 3, 3, 3]


def paragraphs_without_spaces(text):
    return ["".join(edu.text.split()) for edu in AnyLanguage().sentences(text).edus]


@pytest.mark.parametrize(
    ("heading", "sentence", "width"),
    [
        ("渡轮", "因为河水结冰了，渡轮晚点了，所以没有人能过河。", 30),
        ("連絡船", "市長は「川が凍ったので、来年は新しい橋を作ります。」", 33),
        ("العبارة", "تأخرت العبارة لأن النهر تجمد، فمن سيدفع ثمن الجسر؟ ", 40),
        ("नाव", "नाव देर से आई क्योंकि नदी जम गई थी और कोई पार नहीं कर सका। ", 72),
    ],
)
def test_line_breaks_change_nothing_in_a_script_without_capitals(heading, sentence, width):
    paragraphs = [heading, sentence * 5, sentence * 4, sentence * 6]
    expected = ["".join(paragraph.split()) for paragraph in paragraphs]
    first, *others = [textwrap.fill(paragraph, width) for paragraph in paragraphs]
    wrapped = first + "\n" + "\n\n".join(others)
    one_sentence_a_line = "\n\n".join(each.replace(sentence, sentence + "\n") for each in paragraphs)
    for text in "\n".join(paragraphs), wrapped, wrapped.replace("\n", "\n\n"), one_sentence_a_line:
        assert paragraphs_without_spaces(text) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "It rained , / so we left . | Then it stopped .",
        "The Flood | Anna left .",
        "We won ! 🎉 | then we left",
        "Early days | The river rose .",
        "She said / Anna left .",
        "the book / I read",
        "“ It rose . ” | We left . / [ 3 ] | It fell .",
        "“ Why ? ” / she asked .",
        "We went to the U.S. / because it rained .",
        "We need two things | 1. a boat",
        "Es regnete , / weil es Herbst war . | Wir gingen .",
        "大 雨 | 我们 看到 的 / 河 涨 了 。",
        "因为 下雨 ， / 我们 走 了 。 | 他 说 ： / “ 好 。 ” | 完",
    ],
)
def test_given_edus(preprocessor, marked):
    document = preprocessor.annotate(Document.from_edus(re.split(" [|/] ", marked)))
    edus = document.edus
    found = ["|" if a.sentence != b.sentence else "/" for a, b in zip(edus, edus[1:])]
    assert document.sentences_known
    assert found == re.findall("[|/]", marked)


def test_a_paragraph_ends_a_sentence_and_known_sentences_stay(preprocessor):
    texts = ["it rained ,", "so we left .", "We ran ."]
    predicted = preprocessor.annotate(Document.from_edus(texts, paragraphs=[0, 1, 1]))
    assert [(edu.sentence, edu.paragraph) for edu in predicted.edus] == [(0, 0), (1, 1), (2, 1)]
    known = preprocessor.annotate(Document.from_edus(texts, sentences=[0, 0, 0]))
    assert [edu.sentence for edu in known.edus] == [0, 0, 0]
