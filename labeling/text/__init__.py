"""Labels for any text: sentences, keyphrases, plans and styles."""
