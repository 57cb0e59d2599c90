"""From raw text to paragraphs, sentences, tokens, tags, lemmas and EDUs."""
