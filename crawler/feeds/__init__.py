"""Feed formats and storage."""

FEED_EXPORTERS = {
    "csv": "saguru.crawler.feeds.spreadsheets.CsvExporter",
    "xlsx": "saguru.crawler.feeds.spreadsheets.XlsxExporter",
    "html": "saguru.report.writer.HtmlExporter",
    "parquet": "saguru.crawler.feeds.parquet.ParquetExporter",
    "recipe_json": "saguru.crawler.feeds.recipes.RecipeExporter",
    "svg": "saguru.crawler.feeds.pictures.SvgExporter",
    "graphml": "saguru.crawler.feeds.pictures.GraphmlExporter",
    "xml": "saguru.crawler.feeds.text.XmlExporter",
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "saguru.crawler.feeds.text.JsonLinesExporter"),
}
