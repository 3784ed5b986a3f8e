package auth

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/parley/parley/internal/domain"
)

const maxClockSkew = 15 * time.Minute

// identityOf needs a usable subject. A name or a link that is not usable is left out, as the user cannot mend it.
func identityOf(claims jwt.MapClaims, roleClaim string) (domain.Identity, error) {
	subject, err := claims.GetSubject()
	if err != nil {
		return domain.Identity{}, refusal("token's sub must be a string")
	}
	if err := domain.CheckKey("sub", subject, domain.MaxSubjectSize); err != nil {
		return domain.Identity{}, refusal("token's " + err.Error())
	}
	identity := domain.Identity{
		Subject:    subject,
		Name:       cmp.Or(name(claims["name"]), name(claims["preferred_username"])),
		AvatarURL:  link(claims["picture"]),
		ProfileURL: link(claims["profile"]),
		Role:       roleOf(lookUp(claims, roleClaim)),
	}
	if issuedAt, _ := claims.GetIssuedAt(); issuedAt != nil {
		// Such a token would outrank every later one, and outlast its user's erasure.
		if time.Until(issuedAt.Time) > maxClockSkew {
			return domain.Identity{}, refusal("token's iat is in the future: it must count seconds since 1970")
		}
		identity.IssuedAt = domain.TimeOf(issuedAt.Time)
	}
	if expiresAt, _ := claims.GetExpirationTime(); expiresAt != nil {
		identity.ExpiresAt = domain.TimeOf(expiresAt.Time)
	}
	return identity, nil
}

func name(claim any) string {
	text, _ := claim.(string)
	if domain.CheckText("name", text, domain.MaxTitleLength) != nil || len(text) > domain.MaxKeySize {
		return ""
	}
	return text
}

// link admits only web addresses, since clients put them in href and src.
func link(claim any) *string {
	text, _ := claim.(string)
	address, err := url.Parse(text)
	if err != nil || domain.CheckKey("link", text, domain.MaxKeySize) != nil || address.Scheme != "https" && address.Scheme != "http" {
		return nil
	}
	return &text
}

// lookUp tries the whole path as a name first, because namespaced claims are URLs, dots included.
func lookUp(claims map[string]any, path string) any {
	if value, found := claims[path]; found {
		return value
	}
	first, rest, _ := strings.Cut(path, ".")
	if nested, isObject := claims[first].(map[string]any); isObject {
		return lookUp(nested, rest)
	}
	return nil
}

func roleOf(claim any) domain.Role {
	values, isList := claim.([]any)
	if !isList {
		values = []any{claim}
	}
	for _, role := range []domain.Role{domain.RoleAdmin, domain.RoleModerator} {
		if slices.ContainsFunc(values, func(value any) bool { text, _ := value.(string); return strings.EqualFold(text, string(role)) }) {
			return role
		}
	}
	return domain.RoleMember
}
