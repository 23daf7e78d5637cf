package artifact

// Split cuts the text into its frontmatter, with the lines around it, and its markdown.
func (d *Document) Split() (frontmatter, body string) {
	return d.Text[:len(d.Text)-len(d.source)], d.source
}
