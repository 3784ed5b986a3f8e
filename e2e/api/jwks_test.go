package api

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/app"
)

const issuer, audience = "https://login.example", "parley"

// A provider publishes keys, as an OIDC login does.
type provider struct {
	url       string
	published atomic.Pointer[string]
	fetches   atomic.Int64
}

type signingKey struct {
	crypto.Signer
	id     string
	method jwt.SigningMethod
}

func newECKey(t *testing.T) signingKey {
	t.Helper()
	return newKeyOnCurve(t, elliptic.P256(), jwt.SigningMethodES256)
}

func newKeyOnCurve(t *testing.T, curve elliptic.Curve, method jwt.SigningMethod) signingKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(curve, rand.Reader)
	require.NoError(t, err)
	return signingKey{key, rand.Text(), method}
}

func newRSAKey(t *testing.T) signingKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	return signingKey{key, rand.Text(), jwt.SigningMethodRS256}
}

func providerClaims(changed claims) claims {
	all := claims{"sub": "lily", "exp": inAnHour(), "iss": issuer, "aud": []string{"other", audience}, "jti": rand.Text()}
	maps.Copy(all, changed)
	return all
}

func (k signingKey) token(t *testing.T, changed claims) string {
	t.Helper()
	return signedWith(t, k.method, k.Signer, k.id, providerClaims(changed))
}

func (k signingKey) public(t *testing.T) jwkset.JWKMarshal {
	t.Helper()
	public, err := jwkset.NewJWKFromKey(k.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: k.id}})
	require.NoError(t, err)
	return public.Marshal()
}

func startProvider(t *testing.T, keys ...signingKey) *provider {
	t.Helper()
	p := new(provider)
	p.publish(t, keys...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		p.fetches.Add(1)
		_, _ = w.Write([]byte(*p.published.Load()))
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *provider) publish(t *testing.T, keys ...signingKey) {
	t.Helper()
	var set jwkset.JWKSMarshal
	for _, key := range keys {
		set.Keys = append(set.Keys, key.public(t))
	}
	p.published.Store(new(toJSON(t, set)))
}

func (p *provider) use(config *app.Config) {
	config.JWKSURL, config.JWTIssuer, config.JWTAudience = p.url, issuer, audience
}

func TestAProvidersTokensWorkBesideTheSecret(t *testing.T) {
	t.Parallel()
	byRSA, byEC := newRSAKey(t), newECKey(t)
	s := newSite(t, sqlite, startProvider(t, byRSA, byEC).use)
	lily := s.signIn(t, providerClaims(nil))

	for _, key := range []signingKey{byRSA, byEC} {
		assertList(t, lily.withToken(key.token(t, nil)).viewer(t, "user { id }").Get("@dig:id"), lily.id)
	}

	publicKey, err := x509.MarshalPKIXPublicKey(byRSA.Public())
	require.NoError(t, err)
	for name, token := range map[string]string{
		"another issuer":           byEC.token(t, claims{"iss": "https://other.example"}),
		"another audience":         byEC.token(t, claims{"aud": "other"}),
		"no audience":              byEC.token(t, claims{"aud": nil}),
		"no expiry":                byEC.token(t, claims{"exp": nil}),
		"another key":              signingKey{newECKey(t).Signer, byEC.id, byEC.method}.token(t, nil),
		"an algorithm not pinned":  signingKey{byRSA.Signer, byRSA.id, jwt.SigningMethodRS512}.token(t, nil),
		"the public key as secret": signedWith(t, jwt.SigningMethodHS256, publicKey, byRSA.id, providerClaims(nil)),
	} {
		assertTurnedAway(t, lily.withToken(token), name)
	}
}

func TestKeysRotateWithoutARestart(t *testing.T) {
	t.Parallel()
	old, fresh := newECKey(t), newECKey(t)
	login := startProvider(t, old)
	guest := newSite(t, postgres, login.use, func(config *app.Config) { config.JWTSecret = "" }).guest()
	guest.withToken(old.token(t, nil)).viewer(t, "id")

	login.publish(t, fresh)

	guest.withToken(fresh.token(t, nil)).viewer(t, "id")
	assertTurnedAway(t, guest.withToken(old.token(t, nil)), "a withdrawn key")
	assertTurnedAway(t, guest.withToken(signedWith(t, jwt.SigningMethodHS256, []byte{}, "", providerClaims(nil))), "there is no secret")
}

func TestAProviderThatIsDownIsNotTheTokensFault(t *testing.T) {
	t.Parallel()
	key, login := newECKey(t), startProvider(t)
	login.published.Store(new("down"))
	lily := newSite(t, sqlite, login.use).guest().withToken(key.token(t, nil))

	res := lily.Send(t, "{ __typename }", nil)
	assert.Equal(t, []any{http.StatusServiceUnavailable, "UNAVAILABLE"}, []any{res.Status, res.Code()})

	login.publish(t, key)
	eventually(t, "", func() string { return lily.Send(t, "{ __typename }", nil).Code() })
}

func TestUnknownKeyIDsDoNotFloodTheProvider(t *testing.T) {
	t.Parallel()
	login := startProvider(t, newECKey(t))
	guest := newSite(t, sqlite, login.use).guest()

	responses := together(t, times(30, func(int) request {
		return request{from: guest.withToken(newECKey(t).token(t, nil)), query: "{ __typename }"}
	}))

	assert.Equal(t, map[string]int{unauthenticated: 30}, outcomes(responses))
	assert.LessOrEqual(t, login.fetches.Load(), int64(4))
}

func TestEveryUsableKeyOfASetVerifiesItsAlgorithm(t *testing.T) {
	t.Parallel()
	_, edwards, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	byRSA := newRSAKey(t).Signer
	usable := []signingKey{
		{edwards, "ed", jwt.SigningMethodEdDSA}, {byRSA, "pss", jwt.SigningMethodPS256},
		newKeyOnCurve(t, elliptic.P384(), jwt.SigningMethodES384), newKeyOnCurve(t, elliptic.P521(), jwt.SigningMethodES512),
	}
	set := []any{
		"not a key", vars{"kty": "AKP", "kid": "new"}, vars{"kty": "EC", "crv": "secp256k1", "x": "AA", "y": "AA"},
		vars{"kty": "RSA", "n": "?", "e": 3}, vars{"kty": "oct", "kid": "shared", "k": "c2VjcmV0"},
	}
	for _, key := range usable {
		set = append(set, key.public(t))
	}
	add := func(id string, method jwt.SigningMethod, change func(*jwkset.JWKMarshal)) signingKey {
		key := signingKey{byRSA, id, method}
		public := key.public(t)
		change(&public)
		set = append(set, public)
		return key
	}
	usable = append(usable,
		add("named", jwt.SigningMethodRS512, func(k *jwkset.JWKMarshal) { k.ALG = jwkset.AlgRS512 }),
		add("thumbprint in hex", jwt.SigningMethodRS256, func(k *jwkset.JWKMarshal) {
			k.X5T, k.X5C = base64.RawURLEncoding.EncodeToString([]byte("00112233445566778899AABBCCDDEEFF00112233")), []string{"AAAA"}
		}))
	forEncryption := add("enc", jwt.SigningMethodRS256, func(k *jwkset.JWKMarshal) { k.USE = jwkset.UseEnc })
	login := startProvider(t)
	login.published.Store(new(toJSON(t, vars{"keys": set})))
	guest := newSite(t, sqlite, login.use).guest()

	for _, key := range usable {
		assert.NoError(t, guest.withToken(key.token(t, nil)).Send(t, "{ __typename }", nil).Err(), key.id)
	}
	for _, key := range []signingKey{forEncryption, {byRSA, "named", jwt.SigningMethodRS256}} {
		assert.Equal(t, unauthenticated, guest.withToken(key.token(t, nil)).Send(t, "{ __typename }", nil).Code(), key.id)
	}
	assertTurnedAway(t, guest.withToken(signedWith(t, jwt.SigningMethodHS256, []byte("secret"), "shared", providerClaims(nil))), "a published secret")
}

func TestNoValidTokenIsRefusedAtARotation(t *testing.T) {
	t.Parallel()
	login := startProvider(t, newECKey(t))
	guest := newSite(t, sqlite, login.use).guest()

	for _, id := range []string{"new", "new", ""} { // a new ID, the same ID for another key, and none
		fresh := newECKey(t)
		fresh.id = id
		login.publish(t, fresh)

		responses := together(t, times(20, func(int) request {
			return request{from: guest.withToken(fresh.token(t, nil)), query: "{ __typename }"}
		}))

		for _, res := range responses {
			require.NoError(t, res.Err())
		}
	}
}

func TestKnownKeysOutlastAProvidersOutage(t *testing.T) {
	t.Parallel()
	key := newECKey(t)
	login := startProvider(t, key)
	guest := newSite(t, sqlite, login.use).guest()
	login.published.Store(new(`{"error": "down"}`))

	assert.Equal(t, "UNAVAILABLE", guest.withToken(newECKey(t).token(t, nil)).Send(t, "{ __typename }", nil).Code())
	guest.withToken(key.token(t, nil)).viewer(t, "id")
}

func TestATokenMayStartALittleAheadAndNameItsAudienceWithoutAud(t *testing.T) {
	t.Parallel()
	key := newECKey(t)
	guest := newSite(t, sqlite, startProvider(t, key).use).guest()
	now := time.Now().Unix()

	for want, tokens := range map[string][]claims{
		"": {{"nbf": now + 30, "iat": now + 30}, {"aud": nil, "client_id": audience}, {"aud": nil, "azp": audience}},
		unauthenticated: {
			{"nbf": now + 600}, {"exp": now - 1}, {"aud": nil, "client_id": "other"}, {"aud": nil, "azp": []string{audience}},
			{"aud": "other", "azp": audience, "client_id": audience},
		},
	} {
		for _, with := range tokens {
			assert.Equal(t, want, guest.withToken(key.token(t, with)).Send(t, "{ __typename }", nil).Code(), with)
		}
	}
}
