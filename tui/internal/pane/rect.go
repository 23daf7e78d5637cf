package pane

// Rect is an area of the terminal, in cells. No method makes a negative size.
type Rect struct{ X, Y, W, H int }

// Clamp keeps n from low to high, and prefers low when they cross.
func Clamp(n, low, high int) int { return max(low, min(n, high)) }

// Left cuts off the first columns.
func (r Rect) Left(width int) (left, rest Rect) {
	width = Clamp(width, 0, r.W)
	return Rect{r.X, r.Y, width, r.H}, Rect{r.X + width, r.Y, r.W - width, r.H}
}

// Right cuts off the last columns.
func (r Rect) Right(width int) (right, rest Rect) {
	rest, right = r.Left(r.W - width)
	return right, rest
}

// Top cuts off the first rows.
func (r Rect) Top(height int) (top, rest Rect) {
	height = Clamp(height, 0, r.H)
	return Rect{r.X, r.Y, r.W, height}, Rect{r.X, r.Y + height, r.W, r.H - height}
}

// Bottom cuts off the last rows.
func (r Rect) Bottom(height int) (bottom, rest Rect) {
	rest, bottom = r.Top(r.H - height)
	return bottom, rest
}

// SplitDetails cuts off room for details: on the right of an area at least so wide, and otherwise below.
func (r Rect) SplitDetails(wide int) (details, rest Rect) {
	if r.W >= wide {
		return r.Right(r.W * 2 / 5)
	}
	return r.Bottom(r.H * 2 / 5)
}

// Inset leaves a margin on each side.
func (r Rect) Inset(x, y int) Rect { return Rect{r.X + x, r.Y + y, max(0, r.W-2*x), max(0, r.H-2*y)} }

// Centre is an area of at most the given size in the middle.
func (r Rect) Centre(width, height int) Rect {
	width, height = Clamp(width, 0, r.W), Clamp(height, 0, r.H)
	return Rect{r.X + (r.W-width)/2, r.Y + (r.H-height)/2, width, height}
}

// Row is one row of the area, counted from 0. It is empty outside the area.
func (r Rect) Row(i int) Rect {
	if i < 0 || i >= r.H {
		return Rect{}
	}
	return Rect{r.X, r.Y + i, r.W, 1}
}
