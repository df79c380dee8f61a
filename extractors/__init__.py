"""The methods, as plain functions of a document: no Scrapy and no I/O."""
